// What students highlighted, by score.
import { byId, element } from "../dom.js";
import { plural } from "../plural.js";
import { help } from "./controls.js";

export function drawHeatMaps(maps, { language, languageSettings }) {
  const characters = Array.from(languageSettings?.stimulus ?? "");
  const cards = maps.map(({ score, responses, stretches, commonest }) => {
    let at = 0;
    const parts = stretches.map(([count, length]) => {
      const part = element("span", { title: `${count} of ${responses}` }, characters.slice(at, at += length).join(""));
      part.style.setProperty("--share", `${count ? 8 + (92 * count) / responses : 0}%`);
      return part;
    });
    const filter = { [byId("heat-by").value === "human" ? "human" : "machine"]: score };
    const all = element("button", {
      className: "link",
      "data-filter": JSON.stringify(filter),
      "data-label": `Score ${score}`,
    }, plural(responses, "response"));
    const top = commonest.map(([text, count]) =>
      element("li", {}, `${count} × `, element("span", { className: "response", lang: language, dir: "auto" }, text))
    );
    return element(
      "section",
      { className: "card stack tight" },
      element("div", { className: "row" }, element("h2", {}, `Score ${score} in ${language}`), all),
      element("p", { className: "passage heat", lang: language, dir: "auto" }, parts),
      element("ul", { className: "plain help", "aria-label": "The commonest highlights" }, top),
    );
  });
  byId("heat").replaceChildren(
    ...(cards.length ? cards : [help(`No highlight in ${language || "this language"} has this kind of score yet.`)]),
  );
}
