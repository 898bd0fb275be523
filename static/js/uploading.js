// Refuses a file that is too large before it is sent, and says that a large one is on its way.
const input = document.querySelector("input[data-limit]");

input.addEventListener("change", () => {
  input.setCustomValidity(input.files[0]?.size > Number(input.dataset.limit) ? input.dataset.refusal : "");
  input.reportValidity();
});
input.form.addEventListener("submit", () => {
  document.getElementById("sending").textContent = "Sending the file…";
});
