// Shows the chosen method's own values in the empty advanced fields.
const form = document.getElementById("learning");

function showDefaults() {
  const preset = form.elements.preset.value;
  for (const input of form.querySelectorAll("input[data-best]")) input.placeholder = input.dataset[preset] ?? "";
}

// Names the draft's traits that neither a column nor a lock holds to their meaning.
function showDrift() {
  const notice = document.getElementById("drift");
  if (!notice) return;
  const held = [...form.querySelectorAll('[name^="column:"], [name="locks"]:checked')].map((input) => input.value);
  const chips = [...notice.querySelectorAll("[data-trait]")];
  for (const chip of chips) {
    chip.hidden = held.includes(chip.dataset.trait) || held.includes(`traits.${chip.dataset.trait}`);
  }
  notice.hidden = chips.every((chip) => chip.hidden);
}

form.addEventListener("change", showDefaults);
form.addEventListener("change", showDrift);
showDefaults();
