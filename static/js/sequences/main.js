import { byId, element, keepingFocus } from "../dom.js";
import { keepSaved } from "../drafts/saving.js";
import { connectUndoButtons } from "../drafts/history.js";
import { postDraft, PreviewLoop } from "../drafts/preview-loop.js";
import { ToleranceChart } from "./tolerance-chart.js";
import { plural } from "../plural.js";
import { row, select } from "./controls.js";
import { Draft } from "./draft.js";
import { drawHeatMaps } from "./heat-map.js";
import { Listing } from "./listing.js";
import { addReference, referencesCard } from "./references.js";
import { rescueCard } from "./rescue.js";
import { rulesCard } from "./rules.js";
import { stimulusCard } from "./stimulus-form.js";
import { Attempt } from "./attempt.js";

const KINDS = [
  ["highlight", "rules about which words are highlighted"],
  ["reference", "comparing with right answers only"],
];
const state = JSON.parse(byId("editor-state").textContent);
const draft = new Draft(state.draft.rubric);
let latest = null;

const preview = new PreviewLoop(draft, { load, parts: ["figures", "responses", "attempt"], show, delay: 120 });
const listing = new Listing(preview.refreshSoon);
const attempt = new Attempt(draft, state, preview.refreshSoon);
const chart = new ToleranceChart(draft, state, (like) => listing.narrow({ like }, "From the chart"));

async function load() {
  const openLanguage = draft.language;
  const answer = await postDraft(state.previewUrl, draft, { ...listing.fields, ...attempt.fields });
  return { ...answer, openLanguage };
}

function show(answer) {
  latest = answer;
  if (answer.openLanguage === draft.language) drawHeatMaps(answer.heat, draft);
  chart.draw(answer);
  showRemarks(answer);
}

function showRemarks({ problems, warnings, seen }) {
  const inRule = (at) => problems.filter(({ rule }) => rule === at).map(({ message }) => message);
  draft.rubric.rules.forEach((_, at) => byId(`rule-${at}-problem`)?.replaceChildren(inRule(at).join(" ")));
  // That a stimulus is not marked yet is the next step, and would otherwise be a fault of every rule in every language.
  const isUnmarked = ({ language }) =>
    draft.rubric.languages[language]?.stimulus.trim() && !draft.rubric.languages[language].minimum.length;
  const unmarked = new Set(problems.filter(isUnmarked).map(({ language }) => language));
  const step = unmarked.size ? [`Next, mark a minimum piece in the stimulus of: ${[...unmarked].join(", ")}.`] : [];
  const notices = [
    ...step,
    ...problems.filter((problem) => problem.rule === null && !isUnmarked(problem)).map(({ message }) => message),
    ...warnings,
  ];
  const more = notices.length > 3 ? [`And ${notices.length - 2} more.`] : notices.slice(2);
  const text = [...notices.slice(0, 2), ...more].join(" ");
  if (text !== byId("problems").textContent) {
    byId("problems").replaceChildren(...(text ? [element("p", { className: "notice warning" }, text)] : []));
  }
  const isTaking = draft.rubric.use_human_scores || draft.rubric.earlier_column;
  const taken = `Taken from your data: ${plural(seen, "different response")}. Publishing saves them in the version.`;
  byId("seen").textContent = seen || isTaking ? taken : "";
}

function drawForm() {
  const { rubric } = draft;
  const kind = select("kind", "Scored by", KINDS, rubric.kind, (value) => draft.edit(() => (rubric.kind = value)));
  const checkLanguage = async (language) => (await postDraft(state.previewUrl, draft, { language })).language;
  const parts = [
    state.isHighlighting && row("Score by", kind),
    state.isHighlighting && stimulusCard(draft, state, checkLanguage),
    rubric.kind === "highlight" && rulesCard(draft, state),
    ...(rubric.kind === "highlight" ? [rescueCard, referencesCard] : [referencesCard, rescueCard]).map((part) =>
      part(draft, state)
    ),
  ];
  keepingFocus(() => byId("rubric").replaceChildren(...parts.filter(Boolean)), () => byId("rubric"));
  if (latest) showRemarks(latest);
}

draft.addEventListener("restructure", drawForm);
draft.addEventListener("language", preview.refreshSoon);
byId("heat-by").onchange = preview.refreshSoon;
byId("views").querySelector("[data-view=heat]").hidden = !state.isHighlighting;
document.addEventListener("click", ({ target }) => {
  if (target.dataset.reference) {
    addReference(draft, state, target.closest("article").dataset, target.dataset.reference === "true");
  }
});
document.addEventListener("keydown", (event) => {
  const isUndoKey = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
  // A text field keeps the browser's own undo.
  if (!isUndoKey || event.target.matches("textarea, input:not([type=checkbox], [type=range])")) return;
  event.preventDefault();
  draft[event.shiftKey ? "redo" : "undo"]();
});

drawForm();
keepSaved(draft, state, async () => {});
connectUndoButtons(draft);
preview.refresh();
