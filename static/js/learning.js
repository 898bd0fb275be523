// Shows the chosen method's own values in the empty advanced fields.
const form = document.getElementById("learning");

function showDefaults() {
  const preset = form.elements.preset.value;
  for (const input of form.querySelectorAll("input[data-best]")) input.placeholder = input.dataset[preset] ?? "";
}

form.addEventListener("change", showDefaults);
showDefaults();
