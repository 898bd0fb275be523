// Writes beside each part of the rubric what it matches, what removing it would do, and how it was read.
import { element, keepingFocus } from "../dom.js";
import { plural } from "../plural.js";
import { partAt, splitPath, typeOf } from "./parts.js";
import { listsAlternatives, makePhrase, ruleText, splitAlternatives } from "./rules.js";

const MOST_COLUMNS = 5;
/** What each effect of a change makes of a score. Right is the same as the human score. */
export const OUTCOMES = { mended: "right", broken: "wrong", changed: "different" };

/** A count that shows its responses when pressed. `filter` is what the preview is asked for, and `label` names it. */
export function countButton(text, description, filter, label, properties = {}) {
  return element("button", {
    className: "link",
    title: description,
    "aria-label": description,
    "data-filter": JSON.stringify(filter),
    "data-label": label,
    ...properties,
  }, text);
}

function nameOf(path, part) {
  if (typeOf(path) === "level") return `the level that gives ${part.score}`;
  const text = typeOf(path) === "rule" ? ruleText(part) : part.name;
  return text ? `“${text}”` : `this ${typeOf(path)}`;
}

function removal(path, name, counts) {
  const effects = counts.mended || counts.broken ? ["mended", "broken"] : ["changed"];
  const signs = { mended: "+", broken: "−", changed: "±" };
  return effects.map((effect) =>
    countButton(
      counts.changed ? `${signs[effect]}${counts[effect]}` : "no change",
      `Removing it would make ${plural(counts[effect], "score")} ${OUTCOMES[effect]}`,
      { rule: path, effect },
      `Made ${OUTCOMES[effect]} by removing ${name}`,
      { id: `${path}:${effect}`, className: `link ${counts[effect] ? effect : "none"}`, tabIndex: -1 },
    )
  );
}

function countButtons(path, part, report, { scale, rated }) {
  const name = nameOf(path, part);
  const verb = { trait: "Earned by", level: "The highest that holds for" }[typeOf(path)] ?? "Found in";
  const all = countButton(
    `${report.total}`,
    `${verb} ${plural(report.total, "response")}`,
    { rule: path },
    `With ${name}`,
    { id: `${path}:count`, className: "link count" },
  );
  const cells = scale.map((score, at) => {
    const count = report.byScore[at];
    const description = `${verb} ${count} of the ${rated[at]} that people scored ${score}`;
    const properties = {
      id: `${path}:at-${score}`,
      className: `link share${count ? "" : " none"}`,
      tabIndex: -1,
      "data-score": score,
    };
    const cell = countButton(
      `${count}`,
      description,
      { rule: path, human: score },
      `With ${name}, human ${score}`,
      properties,
    );
    cell.style.setProperty("--share", `${(100 * count) / (rated[at] || 1)}%`);
    return cell;
  });
  return [
    all,
    ...(rated.some(Boolean) ? cells : []),
    element("span", { className: "removal" }, removal(path, name, report.ifRemoved)),
  ];
}

/** A part that is alone in its parent stands or falls with it, so the parent's remark is not repeated. */
function remarkOn(path, part, report, siblings, needsNoEffect) {
  const type = typeOf(path);
  if (type === "level") return report.isUsed && !report.total ? "No response gets its score from this level" : "";
  if (!report.isUsed) return type === "group" && !part.length ? "This group is empty, so it is ignored" : "";
  if (!report.total) {
    return type === "rule" || (type === "evidence" && part.equations.length > 1) ? "Matches nothing" : "";
  }
  if (type !== "evidence" && type !== "trait" && siblings < 2) return "";
  if (!report.ifRemoved.changed) return needsNoEffect ? "" : "Adds nothing";
  return report.isHarmful && type !== "trait" ? "Does more harm than good" : "";
}

function allowanceOf({ negated, near, within, phrase, exact }) {
  if (negated) return "accepts only a denial, as in";
  if (near) return `also accepts ${within === 0 ? "" : "words in between and "}typing errors, as in`;
  if (phrase) return `also accepts other word endings${exact ? "" : " and typing errors"}, as in`;
  return "also accepts";
}

function writeReading(draft, form, path, { problem, readAs, accepts, fits }, found) {
  const inputs = [...form.querySelectorAll(".line input")];
  const empty = inputs.filter((input) => !input.value.trim());
  const isBlank = empty.length === inputs.length;
  const [groupPath, index] = splitPath(path);
  const group = partAt(draft.rubric, groupPath);
  const remedy = (label, act) =>
    element("button", { id: `${path}:mend`, className: "link", onclick: () => act(draft, group, index) }, label);
  const examples = accepts.length > 0 && `${allowanceOf(group[index] ?? {})} ${accepts.join(" · ")}`;
  const manner = group[index]?.together && "In one sentence, in any order. Semicolons separate a term’s wordings";
  const reading = [readAs && `Read as ${readAs}`, examples, manner].filter(Boolean).join("; ");
  const faulty = !problem || isBlank ? [] : empty.length ? empty : inputs;
  for (const input of inputs) input.setAttribute("aria-invalid", faulty.includes(input));
  form.querySelector(".echo").replaceChildren(
    ...[
      found && element("b", { className: "remark" }, `⚠ ${found}. `),
      problem ? !isBlank && element("span", { className: "problem" }, problem) : reading.replace(/^a/, "A"),
      problem &&
      (listsAlternatives(group[index])
        ? remedy("Make a rule of each", splitAlternatives)
        : fits === "phrase" && remedy("Make it a phrase", makePhrase)),
    ].filter(Boolean),
  );
}

function heading({ scale, rated }) {
  const cell = (text, title) => element("span", { title }, text);
  const scores = rated.some(Boolean) && scale.length <= MOST_COLUMNS ? scale : [];
  return [
    element("span", { className: "what" }, rated.some(Boolean) ? "Responses, by human score" : "Responses"),
    element(
      "span",
      { className: "tally" },
      cell("All", "With or without a human score"),
      scores.map((score, at) => cell(`${score}`, `People gave ${score} to ${plural(rated[at], "response")}`)),
      element("span", {
        className: "removal",
        title: "How many scores would become right (+), and how many wrong (−). Right is the same as the human score",
      }, "If removed"),
    ),
  ];
}

/** Reports are remembered by part, so that a form that is drawn again has its figures at once. */
export class PartCounts {
  #reports = new WeakMap();
  #preview = null;

  constructor(pane, draft, scale) {
    Object.assign(this, { pane, draft, scale });
    pane.parentElement.classList.toggle("long-scale", scale.length > MOST_COLUMNS);
  }

  update(preview) {
    this.#preview = preview;
    for (const [path, report] of Object.entries({ ...preview.parts, ...preview.rules })) {
      this.#reports.set(partAt(this.draft.rubric, path), {
        problem: preview.problems[path],
        remark: preview.remarks[path],
        ...report,
      });
    }
    document.getElementById("tally-heading").replaceChildren(
      ...(preview.hasResponses ? heading({ ...preview, scale: this.scale }) : []),
    );
    this.write();
  }

  write() {
    keepingFocus(() => {
      for (const form of this.pane.querySelectorAll("[data-part]")) this.#annotate(form, form.dataset.part);
    });
  }

  #annotate(form, path) {
    const part = partAt(this.draft.rubric, path);
    const report = this.#reports.get(part);
    if (!report) return;
    const { hasResponses, rated } = this.#preview;
    const counts = form.querySelector(".tally");
    const shown = JSON.stringify([report, rated, nameOf(path, part)]);
    // Left alone if nothing changed, so that a press that has begun on a count still lands.
    if (counts.shown !== shown) {
      counts.replaceChildren(...(hasResponses ? countButtons(path, part, report, { scale: this.scale, rated }) : []));
    }
    counts.shown = shown;
    counts.classList.toggle("unused", !report.isUsed);
    const siblings = partAt(this.draft.rubric, splitPath(path)[0]).length;
    const givesFeedback = path.includes("negative") &&
      Boolean(partAt(this.draft.rubric, path.split(".", 4).join(".")).feedback);
    // If no level names a trait, that is said once, and not again of each of its rules.
    const isIdle = Boolean(this.#reports.get(partAt(this.draft.rubric, path.split(".", 2).join(".")))?.remark);
    const found = report.remark ||
      (hasResponses ? remarkOn(path, part, report, siblings, givesFeedback || isIdle) : "");
    if (typeOf(path) === "rule") return writeReading(this.draft, form, path, report, found);
    const line = form.querySelector(".finding");
    line.textContent = report.problem || (found && `⚠ ${found}`);
    line.className = `finding ${report.problem ? "problem" : "remark"}`;
  }
}
