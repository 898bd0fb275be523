// Shows what the draft makes of real responses. The server does all the matching, and sends HTML that it escaped.
import { keepingFocus } from "../dom.js";
import { debounced, request, serially } from "../http.js";

const byId = (id) => document.getElementById(id);

function annotateRule(form, { problem, readAs, total, byScore }, scale, hasResponses) {
  const [echo, count, input] = [".echo", ".count", "input"].map((selector) => form.querySelector(selector));
  const isWrong = Boolean(problem) && input.value !== "";
  echo.textContent = problem || (readAs && `Read as ${readAs}`);
  echo.classList.toggle("problem", isWrong);
  input.setAttribute("aria-invalid", isWrong);
  count.hidden = Boolean(problem) || !hasResponses;
  const unrated = total - byScore.reduce((sum, part) => sum + part);
  const parts = [...scale.map((score, at) => byScore[at] && `${byScore[at]} at ${score}`), unrated && `${unrated} unrated`];
  const split = unrated < total ? `: ${parts.filter(Boolean).join(", ")}` : "";
  count.textContent = total ? `${total} found${split}` : "Never found";
  count.title = "Responses that it matches, and how many of them people gave each score. Click to see them.";
}

/** Pointing at a rule lights its matches, and pointing at a match lights its rules. */
function light(target) {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  const rule = target.closest("[data-rule]")?.dataset.rule;
  const rules = target.closest("[data-rules]")?.dataset.rules.split(" ") ?? [];
  const selectors = rule ? [`[data-rules~="${rule}"]`] : rules.map((path) => `[data-rule="${path}"]`);
  for (const selector of selectors) {
    for (const other of document.querySelectorAll(selector)) other.classList.add("lit");
  }
}

export function keepPreviewed(draft, { previewUrl, scale }) {
  const [view, responses, trouble, clear] = ["view", "responses", "preview-trouble", "clear-filter"].map(byId);
  let filter = {};
  let page = 1;

  function show(preview) {
    const open = [...responses.querySelectorAll("details[open]")].map((details) => details.dataset.response);
    keepingFocus(() => {
      for (const part of ["figures", "responses", "attempt"]) byId(part).innerHTML = preview[part];
    });
    for (const details of responses.querySelectorAll("details")) details.open = open.includes(details.dataset.response);
    for (const form of document.querySelectorAll("[data-rule]")) {
      annotateRule(form, preview.rules[form.dataset.rule], scale, preview.hasResponses);
    }
    for (const line of document.querySelectorAll("[data-problem]")) line.textContent = preview.problems[line.dataset.problem] ?? "";
  }

  const refresh = serially(async () => {
    const rubric = JSON.stringify(draft.rubric);
    const form = new FormData(view);
    for (const [name, value] of Object.entries({ rubric, page, ...filter })) form.set(name, value);
    try {
      const preview = await request(previewUrl, "POST", form);
      // If the rubric has moved on, this answer's paths may be wrong, and another request is on its way.
      if (rubric === JSON.stringify(draft.rubric)) show(preview);
      trouble.hidden = true;
    } catch (error) {
      trouble.textContent = `The preview is out of date. ${error.message}`;
      trouble.hidden = false;
    }
  });
  const refreshSoon = debounced(refresh, 150);

  function narrow(chosen, label = "") {
    [filter, page] = [chosen, 1];
    clear.textContent = `${label} ×`;
    clear.hidden = !label;
    refresh();
  }

  draft.addEventListener("change", refreshSoon);
  draft.addEventListener("restructure", () => filter.rule && narrow({}));
  view.addEventListener("submit", (event) => event.preventDefault());
  view.addEventListener("input", () => {
    page = 1;
    refreshSoon();
  });
  clear.addEventListener("click", () => narrow({}));
  document.addEventListener("click", async ({ target }) => {
    const { human, machine, page: wanted } = target.dataset;
    if (human) narrow({ human, machine }, `Human ${human}, rubric ${machine}`);
    else if (target.matches(".count")) narrow({ rule: target.closest("[data-rule]").dataset.rule }, "Matches of one rule");
    else if (wanted) {
      page = wanted;
      await refresh();
      responses.parentElement.scrollTo(0, 0);
    }
  });
  for (const type of ["mouseover", "focusin"]) document.addEventListener(type, ({ target }) => light(target));
  refresh();
}
