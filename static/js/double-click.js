// Ignores the second half of a double click on a form's button. The server would carry the form out only once, but the
// browser would start an upload again, or press whatever button the next page has in the same place.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button, input");
  if (event.detail > 1 && button?.type === "submit" && button.form?.getAttribute("method") === "post") {
    event.preventDefault();
  }
});
