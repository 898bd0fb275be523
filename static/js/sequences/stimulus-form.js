// The stimulus of each language, and marking its minimum, maximum and forbidden regions.
import { byId, element } from "../dom.js";
import { say } from "../drafts/notices.js";
import { button, card, help, link, row } from "./controls.js";
import { completeLanguageSettings } from "./draft.js";
import { selectableStimulus, selectedSpan } from "./selectable-stimulus.js";
import { following, textAt, united } from "./spans.js";

const KINDS = {
  minimum: { key: "m", action: "Minimum piece", name: (number) => `Piece ${number}` },
  maximum: { key: "x", action: "Maximum", name: () => "Maximum" },
  forbidden: { key: "f", action: "Forbidden", name: (number) => `Forbidden ${number}` },
};
let typingIn = null;

/** `checkLanguage` gives the server's tag for what was typed, or throws. */
export function stimulusCard(draft, state, checkLanguage) {
  const { languageSettings, language } = draft;
  const tabs = Object.keys(draft.rubric.languages).sort().map((tag) =>
    button(`language-${tag}`, tag, () => draft.open(tag), tag === language ? { "aria-current": "true" } : {})
  );
  const languages = row(
    element("nav", { className: "choices", "aria-label": "Languages" }, tabs),
    adding(draft, checkLanguage),
  );
  if (!languageSettings) return card("Stimulus", null, languages, help("Add a language to paste its stimulus."));
  if (!languageSettings.stimulus) typingIn = language;
  const prompt = state.prompts[language] &&
    element("div", { className: "prompt", innerHTML: state.prompts[language] }); // The server has sanitised it.
  return card("Stimulus", null, languages, prompt, typingIn === language ? typing(draft) : marking(draft));
}

function adding(draft, checkLanguage) {
  const field = element("input", {
    id: "new-language",
    className: "tag-field",
    placeholder: "fr-CA",
    maxLength: 35,
    "aria-label": "Language to add",
  });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (!field.value.trim()) return field.focus();
    try {
      const tag = await checkLanguage(field.value);
      draft.edit((rubric) => (rubric.languages[tag] ??= completeLanguageSettings()));
      draft.open(tag);
      byId("stimulus-text")?.focus();
    } catch (error) {
      say(error.message);
    }
  };
  return element("form", { className: "row", onsubmit }, field, element("button", {}, "Add language"));
}

function typing(draft) {
  const { language } = draft;
  const field = element("textarea", {
    id: "stimulus-text",
    className: "stimulus",
    rows: 8,
    maxLength: 20000,
    lang: language,
    dir: "auto",
    value: draft.languageSettings.stimulus,
  });
  field.ariaLabel = `Text of the stimulus in ${language}`;
  field.oninput = () =>
    draft.edit(({ references }) => {
      const follow = following(draft.languageSettings.stimulus, field.value);
      for (const kind of Object.keys(KINDS)) {
        const kept = follow(draft.languageSettings[kind]);
        if (kept.length < draft.languageSettings[kind].length) {
          say("A mark was removed, because its words are no longer in the text. Mark it again, or undo.");
        }
        draft.languageSettings[kind] = kept;
      }
      for (const reference of references) {
        if (reference.language === language) reference.spans = follow(reference.spans);
      }
      draft.languageSettings.stimulus = field.value;
    }, field.id);
  const done = () => {
    typingIn = null;
    draft.open(language);
    byId("stimulus")?.focus();
  };
  const remove = () => {
    draft.edit((rubric) => delete rubric.languages[language]);
    say(`${language} is removed.`, { undo: () => draft.undo(), until: draft });
  };
  const hint = help(
    "Paste it exactly as students saw it. " +
      "Their highlights are stored as positions in this text, so every character counts.",
  );
  return [
    field,
    hint,
    row(
      button("stimulus-done", "Mark it", done, { className: "primary" }),
      link("remove-language", `Remove ${language}`, remove),
    ),
  ];
}

function marking(draft) {
  const { languageSettings, language } = draft;
  const layers = {
    maximum: languageSettings.maximum,
    minimum: languageSettings.minimum,
    forbidden: languageSettings.forbidden,
  };
  const stimulus = selectableStimulus({
    id: "stimulus",
    label: `Stimulus in ${language}`,
    language,
    text: languageSettings.stimulus,
    layers,
  });
  // A tap on a button can clear the selection before the click arrives.
  let held = null;
  const hold = (event) => {
    held = selectedSpan(stimulus, { trim: true });
    event.preventDefault();
  };
  const mark = (kind, at = languageSettings[kind].length) => {
    const span = selectedSpan(stimulus, { trim: true }) ?? held;
    if (!span) return say("Select some words in the stimulus first.");
    draft.edit(
      () => (languageSettings[kind] = kind === "maximum"
        ? united(languageSettings[kind].toSpliced(at, 1, span))
        : languageSettings[kind].toSpliced(at, 1, span)),
    );
    byId("stimulus").scrollTop = scrolled;
  };
  let scrolled = 0;
  stimulus.onscroll = () => (scrolled = stimulus.scrollTop);
  stimulus.onkeydown = (event) => {
    const kind = Object.keys(KINDS).find((name) => KINDS[name].key === event.key.toLowerCase());
    if (!kind || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    mark(kind);
  };
  const tools = Object.entries(KINDS).map(([kind, { key, action }]) =>
    button(`mark-${kind}`, action, () => mark(kind), { onpointerdown: hold, title: `Or press ${key.toUpperCase()}` })
  );
  const retype = () => {
    typingIn = language;
    draft.open(language);
    byId("stimulus-text").focus();
  };
  const marks = Object.entries(KINDS).flatMap(([kind, { name }]) =>
    languageSettings[kind].map((span, at) => {
      const title = name(at + 1);
      const move = link(`move-${kind}-${at}`, "Use the selection", () =>
        mark(kind, at), `Use the selection for ${title}`);
      move.onpointerdown = hold;
      const remove = link(`remove-${kind}-${at}`, "Remove", () => {
        draft.edit(() =>
          languageSettings[kind].splice(at, 1)
        );
        if (kind !== "maximum" && at < languageSettings[kind].length) {
          say(`The later marks in ${language} have new numbers. Keep their order the same in every language.`);
        }
      }, `Remove ${title}`);
      const raise = kind !== "maximum" && at > 0 && link(`raise-${kind}-${at}`, "Move up", () =>
        draft.edit(() =>
          languageSettings[kind].splice(at - 1, 2, span, languageSettings[kind][at - 1])
        ), `Move up ${title}`);
      const quote = element(
        "span",
        { className: "response", lang: language, dir: "auto" },
        textAt(languageSettings.stimulus, span),
      );
      return element(
        "li",
        {},
        element("span", { className: "passage key" }, element("span", { className: kind }, title)),
        quote,
        element("span", {}, raise, move, remove),
      );
    })
  );
  return [
    stimulus,
    row("Mark the selection as", tools, link("stimulus-edit", "Edit the text", retype)),
    marks.length ? element("ul", { className: "plain marks" }, marks) : help(
      "Select the least that a right answer must have, and mark it as a minimum piece. " +
        "Then mark the most that it may have.",
    ),
  ];
}
