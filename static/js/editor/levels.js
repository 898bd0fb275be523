// The levels of a rubric that does not add points.
import { element } from "../dom.js";
import { say } from "../drafts/notices.js";
import { partForm, remark, word } from "./fields.js";
import { setTraits } from "./parts.js";

const MOST_FIRST_LEVELS = 5;
const MOST_LEVELS = 100;
/** Levels whose “unless” has been asked for. */
const unlessShown = new WeakSet();

const newLevel = (score, traits = []) => ({ score, descriptor: "", traits, unless: [] });

/** The scores that a level could give, from the highest down. */
const scoresAboveLowest = ({ item, draft }) =>
  item.scale.filter((score) => score > (draft.rubric.min_score ?? 0)).reverse();

/** A box for each trait, and for each name that is no trait's. A trait is needed or ruled out, and never both. */
function traitTicks(fields, path, level, key) {
  const { traits } = fields.draft.rubric;
  const ids = [...new Set([...traits.map(({ id }) => id), ...level[key]])];
  return ids.map((id, at) => {
    const onchange = ({ target }) =>
      fields.draft.restructure(() => {
        const changed = (list) =>
          ids.filter((other) => (other === id ? list === key && target.checked : level[list].includes(other)));
        level.unless = changed("unless");
        setTraits(level, changed("traits"));
      });
    return element(
      "label",
      {},
      element("input", { id: `${path}:${key}-${at}`, type: "checkbox", checked: level[key].includes(id), onchange }),
      element("span", { "data-trait": id }, traits[at]?.name ?? id),
    );
  });
}

function levelForm(fields, level, index) {
  const path = `levels.${index}`;
  const condition = (label, ...children) =>
    element("div", { className: "condition", role: "group", "aria-label": label }, word(label), ...children);
  const showUnless = () => {
    unlessShown.add(level);
    fields.draft.redraw(level, "unless-0");
  };
  if (level.unless.length) unlessShown.add(level);
  return partForm(
    "level",
    path,
    `Level ${index + 1}`,
    fields.line(
      path,
      fields.points(`${path}:score`, level, "score", "Score of the level"),
      fields.text(`${path}:descriptor`, level, "descriptor", "Descriptor", {
        maxLength: 2000,
        placeholder: "Describe this level",
        dir: "auto",
      }),
    ),
    condition(
      "If it earns",
      fields.needed(path, level, level.traits.length, "Traits needed"),
      traitTicks(fields, path, level, "traits"),
      !unlessShown.has(level) && fields.link(`${path}:show-unless`, "+ unless", showUnless),
    ),
    unlessShown.has(level) && condition("Unless it earns", traitTicks(fields, path, level, "unless")),
    remark(),
  );
}

export function levelsForm(fields) {
  const { draft } = fields;
  const { levels } = draft.rubric;
  const freeScore = () =>
    scoresAboveLowest(fields).find((score) => levels.every((level) => level.score !== score)) ?? levels.at(-1).score;
  const addPoints = () => {
    draft.restructure(() => void (draft.rubric.levels = []));
    document.getElementById("levels:add").focus();
    say("The levels are removed, and the traits’ points are added.", { undo: () => draft.undo(), until: draft });
  };
  return element(
    "section",
    { id: "levels", className: "card", "aria-label": "Levels" },
    element("p", {}, word("Levels"), " A response gets the score of the highest level that holds."),
    levels.map((level, index) => levelForm(fields, level, index)),
    element(
      "div",
      { className: "additions" },
      levels.length < MOST_LEVELS && fields.add("levels", levels, "Add a level", () => newLevel(freeScore()), "score"),
      fields.link("levels:remove", "Add up points instead", addPoints),
    ),
  );
}

/** A short scale gets a level for each score. The highest starts with every trait that is no penalty. */
export function startLevels(fields) {
  const { rubric } = fields.draft;
  const start = () =>
    fields.draft.restructure(() => {
      const [highest = fields.item.scale.at(-1), ...lower] = scoresAboveLowest(fields);
      const ids = rubric.traits.filter(({ points = 1 }) => points >= 0).map(({ id }) => id);
      const others = lower.length < MOST_FIRST_LEVELS ? lower : [];
      rubric.levels = [newLevel(highest, ids), ...others.map((score) => newLevel(score))];
      return rubric.levels[0];
    }, "descriptor");
  return element(
    "p",
    { className: "help" },
    fields.link("levels:add", "Score by levels instead of adding points", start),
  );
}

/** Typing does not draw the form again, so the levels are told of a trait's new name. */
export function showTraitNames(pane, { traits }) {
  for (const label of pane.querySelectorAll("[data-trait]")) {
    label.textContent = traits.find(({ id }) => id === label.dataset.trait)?.name ?? label.dataset.trait;
  }
}
