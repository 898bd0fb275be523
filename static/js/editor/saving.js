// Saves the draft as it changes. Work that cannot be saved stays on the page, with a way to keep it.
import { debounced, request, serially } from "../http.js";

const CONFLICT = 409;

export function keepSaved(draft, { draft: stored, saveUrl, copyUrl }) {
  const name = document.getElementById("draft-name");
  const status = document.getElementById("save-status");
  const trouble = document.getElementById("save-trouble");
  const again = document.getElementById("save-again");
  const content = () => ({ name: name.value.trim() || stored.name, ...draft.content });
  let revision = stored.revision;
  let saved = JSON.stringify(content());
  const isSaved = () => saved === JSON.stringify(content());

  function complain(error) {
    status.textContent = "Not saved";
    trouble.firstElementChild.textContent = `Your changes are not saved. ${error.message}`;
    again.hidden = error.status === CONFLICT;
    trouble.hidden = false;
  }

  const save = serially(async () => {
    const sending = JSON.stringify(content());
    try {
      if (sending !== saved) revision = (await request(saveUrl, "PUT", { ...content(), revision })).revision;
    } catch (error) {
      return complain(error);
    }
    saved = sending;
    trouble.hidden = true;
    if (isSaved()) status.textContent = "Saved";
  });
  const saveSoon = debounced(save, 600);
  const changed = () => {
    status.textContent = "Saving…";
    saveSoon();
  };

  draft.addEventListener("change", changed);
  name.addEventListener("input", changed);
  again.addEventListener("click", save);
  document.getElementById("save-copy").addEventListener("click", async () => {
    try {
      const copy = await request(copyUrl, "POST", { ...content(), name: `${content().name.slice(0, 190)} (copy)` });
      saved = JSON.stringify(content());
      location.assign(copy.url);
    } catch (error) {
      complain(error);
    }
  });
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]");
    if (!link || link.hash || isSaved() || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    await save();
    if (isSaved()) location.assign(link.href);
  });
  addEventListener("beforeunload", (event) => {
    if (!isSaved()) event.preventDefault();
  });
}
