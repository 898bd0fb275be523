// Saves the draft as it changes. Work that cannot be saved stays on the page, with a way to keep it.
import { debounced, request, RETRY_AFTER, serially } from "../http.js";
import { say } from "./notices.js";

const CONFLICT = 409;
/** After these, the save is known not to have been stored. */
const REFUSALS = [400, CONFLICT, 413];

/** `settle` finishes whatever may still change the draft. */
export function keepSaved(draft, { draft: stored, saveUrl, copyUrl }, settle) {
  const name = document.getElementById("draft-name");
  const status = document.getElementById("save-status");
  const trouble = document.getElementById("save-trouble");
  const again = document.getElementById("save-again");
  const content = () => ({ name: name.value.trim() || stored.name, ...draft.content });
  let revision = stored.revision;
  let saved = JSON.stringify(content());
  /** A save that may have been stored. It is sent again, unchanged, before any other, to learn its revision. */
  let unanswered = null;
  const isSaved = () => !unanswered && saved === JSON.stringify(content());

  function complain(error) {
    status.textContent = "Not saved";
    trouble.firstElementChild.textContent = `Your changes are not saved. ${error.message}`;
    again.hidden = error.status === CONFLICT;
    trouble.hidden = false;
    if (error.mayPass || error.isSignedOut) retry();
  }

  async function send(text) {
    unanswered = text;
    revision = (await request(saveUrl, "PUT", { ...JSON.parse(text), revision })).revision;
    saved = text;
    unanswered = null;
  }

  const save = serially(async () => {
    try {
      if (unanswered) await send(unanswered);
      if (!isSaved()) await send(JSON.stringify(content()));
    } catch (error) {
      if (REFUSALS.includes(error.status)) unanswered = null;
      return complain(error);
    }
    trouble.hidden = true;
    if (isSaved()) status.textContent = "Saved";
  });
  const retry = debounced(save, RETRY_AFTER);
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
      const details = { name: `${content().name.slice(0, 190)} (copy)`, base_version: stored.base_version };
      const copy = await request(copyUrl, "POST", { ...content(), ...details });
      unanswered = null;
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
    await settle();
    await save();
    if (isSaved()) location.assign(link.href);
    else say("Your changes are not saved yet. Save them before you leave, or reload the page to discard them.");
  });
  addEventListener("beforeunload", (event) => {
    if (!isSaved()) event.preventDefault();
  });
}
