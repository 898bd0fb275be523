// Reads a small file again as soon as a choice changes, and leaves the focus and the other fields as they are.
const form = document.getElementById("preview");
let latest = Promise.resolve();

async function readAgain() {
  const sent = new FormData(form);
  const reply = await fetch(form.action, { method: "POST", body: sent });
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("preview");
  if (!fresh) return location.reload();
  const focused = document.activeElement.id;
  const typedSince = [...new FormData(form)].filter(([name, value]) => sent.get(name) !== value);
  const wasOpen = form.querySelector("details")?.open;
  const scrolled = document.getElementById("file-columns")?.scrollLeft;
  // The heading stays, so that a click on Import that ends an edit is not lost.
  form.querySelector(".with-side").replaceWith(fresh.querySelector(".with-side"));
  form.querySelector("[name=import]").disabled = fresh.querySelector("[name=import]").disabled;
  for (const [name, value] of typedSince) Object.assign(form.querySelector(`[name=${name}]`) ?? {}, { value });
  if (wasOpen) form.querySelector("details")?.setAttribute("open", "");
  document.getElementById("file-columns")?.scrollTo({ left: scrolled });
  document.getElementById(focused)?.focus({ preventScroll: true });
}

if ("atOnce" in form.dataset) {
  let waiting = 0;
  form.addEventListener("change", () => {
    waiting += 1;
    form.setAttribute("aria-busy", "true");
    latest = latest
      .then(readAgain)
      .catch(() => form.submit())
      .finally(() => --waiting || form.removeAttribute("aria-busy"));
  });
  form.addEventListener("submit", (event) => {
    if (!waiting) return;
    event.preventDefault();
    latest.then(() => form.requestSubmit(event.submitter?.isConnected ? event.submitter : null));
  });
} else {
  // A large file takes a while, so it is read again only when asked.
  form.addEventListener("change", () => document.getElementById("read-again").classList.add("primary"));
}
