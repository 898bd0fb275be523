/** The guide has its texts and a highlighting rubric's pieces in every language. All show if none is the response's. */
export function showPieces(language) {
  const sections = [...document.querySelectorAll("[data-edition]")];
  const [matching] = [language, language.split("-")[0]].flatMap((tag) =>
    sections.filter(({ dataset }) => dataset.edition === tag)
  );
  for (const section of sections) {
    section.hidden = Boolean(matching) && section.dataset.edition !== matching.dataset.edition;
  }
  showAnchors(language.split("-")[0]);
}

/** Those in the response's language, or all if there are none. */
function showAnchors(language) {
  const anchors = [...document.querySelectorAll("[data-anchor-language]")];
  const matching = anchors.filter(({ dataset }) => dataset.anchorLanguage.split("-")[0] === language);
  for (const anchor of anchors) anchor.hidden = matching.length > 0 && !matching.includes(anchor);
}
