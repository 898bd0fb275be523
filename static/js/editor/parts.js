// Finds and rearranges the parts of a rubric. A path is the keys that lead to a part, joined by dots.

export const SIDES = ["positive_evidence", "negative_evidence"];
const TYPES = { 2: "trait", 4: "evidence", 6: "group", 7: "rule" };

/** It looks in the same part of the response as the rule that it is added beside. */
export const newRule = (beside) => (beside?.part ? { math: "", part: beside.part } : { math: "" });
export const newEvidence = (rule = newRule()) => ({ name: "", equations: [[rule]] });
export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
export const typeOf = (path) => (path.startsWith("levels.") ? "level" : TYPES[path.split(".").length]);
export const partAt = (rubric, path) => path.split(".").reduce((part, key) => part?.[key], rubric);

/** The path of a part's list, and its place there. */
export function splitPath(path) {
  const cut = path.lastIndexOf(".");
  return [path.slice(0, cut), Number(path.slice(cut + 1))];
}

/** Every list of parts, in reading order: its path, the type of its parts, and its name. */
export function* lists(rubric) {
  yield { path: "traits", type: "trait", name: "The rubric" };
  for (const [t, trait] of rubric.traits.entries()) {
    for (const side of SIDES) {
      const word = side === "negative_evidence" ? "unless" : "evidence";
      yield { path: `traits.${t}.${side}`, type: "evidence", name: `${trait.name} › ${word}` };
      for (const [e, { name: evidenceName, equations }] of trait[side].entries()) {
        const path = `traits.${t}.${side}.${e}.equations`;
        const name = `${trait.name} › ${word} ${evidenceName ? `“${evidenceName}”` : e + 1}`;
        yield { path, type: "group", name };
        for (const g of equations.keys()) {
          yield { path: `${path}.${g}`, type: "rule", name: equations.length > 1 ? `${name} › group ${g + 1}` : name };
        }
      }
    }
  }
  yield { path: "levels", type: "level", name: "The levels" };
}

/** Pairs of path and part. */
export const allParts = (rubric) =>
  [...lists(rubric)].flatMap(({ path }) => partAt(rubric, path).map((part, at) => [`${path}.${at}`, part]));

/** Where a part is now. Undefined if it is gone. */
export const pathOf = (rubric, part) => allParts(rubric).find(([, other]) => other === part)?.[0];

export function freeName(traits, stem, first) {
  let number = first;
  while (traits.some((trait) => trait.name === `${stem} ${number}`)) number += 1;
  return `${stem} ${number}`;
}

/** A level that loses its last trait keeps no “unless”, by which alone nearly every response would reach it. */
function dropTrait(level, id) {
  const losesLast = level.traits.length === 1 && level.traits[0] === id;
  level.unless = losesLast ? [] : level.unless.filter((other) => other !== id);
  setTraits(level, level.traits.filter((other) => other !== id));
}

/** A level cannot need more traits than it has. */
export function setTraits(level, ids) {
  level.traits = ids;
  level.at_least = Math.min(level.at_least ?? 0, ids.length) || null;
}

export function removePart(rubric, path) {
  const [listPath, index] = splitPath(path);
  const [part] = partAt(rubric, listPath).splice(index, 1);
  if (typeOf(path) === "trait") { for (const level of rubric.levels) dropTrait(level, part.id); }
  // Evidence cannot need more groups than it has left.
  const evidence = partAt(rubric, path.split(".").slice(0, 4).join("."));
  if (["group", "rule"].includes(typeOf(path)) && evidence.at_least) {
    evidence.at_least = Math.min(evidence.at_least, evidence.equations.filter((group) => group.length).length) || null;
  }
  return part;
}

/** `index` is a place in the list as it is before the move. */
export function movePart(rubric, path, listPath, index) {
  const [fromList, fromIndex] = splitPath(path);
  const list = partAt(rubric, listPath);
  const part = fromList === listPath ? list.splice(fromIndex, 1)[0] : removePart(rubric, path);
  list.splice(index - (fromList === listPath && fromIndex < index), 0, part);
  return part;
}

export function duplicatePart(rubric, path) {
  const [listPath, index] = splitPath(path);
  const copy = structuredClone(partAt(rubric, path));
  if (typeOf(path) === "trait") {
    Object.assign(copy, { id: newId(), name: freeName(rubric.traits, copy.name.slice(0, 190), 2) });
  }
  partAt(rubric, listPath).splice(index + 1, 0, copy);
  return copy;
}

/** `place` is a group, where the rule takes the place of a blank one, or else a new group or evidence. */
export function addRule(rubric, place, rule) {
  const group = partAt(rubric, place);
  if (group) {
    const blank = group.findIndex((other) => other.math === "" || other.phrase === "");
    group[blank < 0 ? group.length : blank] = rule;
  } else {
    partAt(rubric, splitPath(place)[0]).push(typeOf(place) === "group" ? [rule] : newEvidence(rule));
  }
  return rule;
}
