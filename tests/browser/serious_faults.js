/** Runs axe's rules whose faults are serious. For a second colour scheme, it runs only those that look at colours. */
async function findSeriousFaults(onlyColours) {
  const isWanted = (rule) =>
    !["minor", "moderate"].includes(rule.impact) && (!onlyColours || rule.tags.includes("cat.color"));
  const unwanted = axe._audit.rules.filter((rule) => !isWanted(rule));
  const rules = Object.fromEntries(unwanted.map((rule) => [rule.id, { enabled: false }]));

  const looks = new Map([[null, ""]]);
  /** All that decides how an element's text stands out: its own style, and that of everything around it. */
  function look(element) {
    if (looks.has(element)) return looks.get(element);
    const { color, background, opacity, fontSize, fontWeight, textShadow } = getComputedStyle(element);
    const style = [element.tagName, element.className, color, background, opacity, fontSize, fontWeight, textShadow];
    looks.set(element, `${look(element.parentElement)}>${style}`);
    return looks.get(element);
  }

  // Measuring contrast is slow, and a list has many texts that look the same. Axe passes no verdict on one character.
  const contrast = axe._audit.rules.find((rule) => rule.id === "color-contrast");
  const hasText = contrast.matches;
  const measured = new Set();
  contrast.matches = (element, ...rest) => {
    const kind = `${look(element)} ${element.textContent.trim().length > 1}`;
    return !measured.has(kind) && hasText(element, ...rest) && Boolean(measured.add(kind));
  };
  try {
    // Preloading looks for imported style sheets beside the page, and each miss would count as an error.
    const { violations } = await axe.run({ rules, resultTypes: ["violations"], preload: false, selectors: false });
    return violations.map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary]);
  } finally {
    contrast.matches = hasText;
  }
}
