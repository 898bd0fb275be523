// Each response's difference from the closest right answer, by human score. Dragging a line sets the tolerance.
import { byId, element } from "../dom.js";
import { say } from "../drafts/notices.js";
import { plural } from "../plural.js";
import { setTolerance, toleranceLanguages } from "./rescue.js";

const LOOKS = {
  Rescued: { symbol: "circle", color: "#2e9d5b" },
  "Not rescued": { symbol: "circle-open", color: "#7d8696" },
  "Flagged for a rater": { symbol: "x", color: "#d18a00" },
};
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;"); // plotly reads tags in labels.
const scattered = (seed) => (((seed * 0.618) % 1) - 0.5) * 0.6;

export class ToleranceChart {
  #answer = { points: [], rescuable: [] };
  #isListening = false;

  constructor(draft, state, showResponse) {
    Object.assign(this, { draft, state, showResponse });
    byId("cut").oninput = () => this.#move(byId("cut").valueAsNumber);
    byId("cut-scope").onchange = () => this.draw();
    byId("learn-tolerance").onclick = () => this.#learn();
  }

  get #scope() {
    return byId("cut-scope").value;
  }

  #move(tolerance) {
    const value = Math.min(Math.max(Math.round(tolerance * 1000) / 1000, 0), 1);
    this.draft.edit((rubric) => setTolerance(rubric, this.#scope, value), `cut-${this.#scope}`);
    const field = byId(`tolerance-${this.#scope}`);
    if (field) field.value = value;
    this.draw();
  }

  #learn() {
    const { tolerance, languages, cases } = this.#answer.learned;
    if (!cases) {
      return say(
        "There is nothing to learn from yet. " +
          "People must first score some of the responses that get no credit without rescue.",
      );
    }
    this.draft.edit((rubric) => {
      for (const tag of ["", ...Object.keys(rubric.languages)]) {
        setTolerance(rubric, tag, tag ? null : (tolerance ?? 0));
      }
      for (const [tag, value] of Object.entries(languages)) setTolerance(rubric, tag, value);
    });
    const exceptions = Object.entries(languages).map(([tag, value]) => `, and ${value} in ${tag}`).join("");
    say(`From ${cases} scored responses, the tolerance is ${tolerance ?? 0}${exceptions}.`, {
      undo: () => this.draft.undo(),
      until: this.draft,
    });
  }

  draw(answer = this.#answer) {
    this.#answer = answer;
    const chart = byId("delta-chart");
    if (!chart.checkVisibility()) return;
    const { rubric } = this.draft;
    const tags = toleranceLanguages(this.draft, this.state);
    const scope = tags.includes(this.#scope) ? this.#scope : "";
    byId("cut-scope").replaceChildren(
      ...["", ...tags].map((tag) => element("option", { value: tag, selected: tag === scope }, tag || "All languages")),
    );
    byId("cut-scope").hidden = tags.length < 2;
    const tolerance = rubric.languages[scope]?.tolerance ?? rubric.tolerance;
    byId("cut").value = tolerance ?? 0;
    byId("cut-value").value = tolerance ?? "none";
    const inScope = ({ edition }) => (scope ? edition === scope : rubric.languages[edition]?.tolerance == null);
    const isWithin = ({ delta }) => tolerance !== null && delta <= tolerance + 1e-9;
    const kinds = Map.groupBy(
      answer.points.filter(inScope),
      (point) => (!isWithin(point) ? "Not rescued" : point.isGuarded ? "Flagged for a rater" : "Rescued"),
    );
    this.#describe(answer.rescuable.filter(inScope).filter(isWithin), answer.points.length);
    Plotly.react(chart, this.#traces(kinds), this.#layout(tolerance ?? 0), {
      responsive: true,
      displayModeBar: false,
      showSendToCloud: false,
      edits: { shapePosition: true },
    });
    if (this.#isListening) return;
    this.#isListening = true;
    chart.on("plotly_click", ({ points: [point] }) => this.showResponse(point.customdata));
    chart.on("plotly_relayout", (change) => "shapes[0].xanchor" in change && this.#move(change["shapes[0].xanchor"]));
  }

  #describe(rescued, drawn) {
    const count = (test) => rescued.filter(test).reduce((sum, point) => sum + point.count, 0);
    const all = plural(count(() => true), "response");
    const rightly = count(({ isRight }) => isRight === true);
    const wrongly = count(({ isRight }) => isRight === false);
    const unscored = count(({ isRight }) => isRight === null);
    byId("cut-effect").textContent =
      `This tolerance rescues ${all}: ${rightly} rightly, ${wrongly} wrongly, and ${unscored} with no human score.`;
    if (drawn === this.state.mostPoints) {
      byId("cut-effect").append(` The chart shows only the ${drawn} commonest responses.`);
    }
  }

  #traces(kinds) {
    const [lowest, next = lowest + 1] = this.state.scale;
    const unscored = lowest - 1;
    return Object.entries(LOOKS).map(([name, look]) => {
      const points = kinds.get(name) ?? [];
      return {
        name,
        mode: "markers",
        x: points.map(({ delta }) => delta),
        y: points.map(({ human, response }) => (human ?? unscored) + scattered(response) * (next - lowest)),
        customdata: points.map(({ response }) => response),
        hovertext: points.map(({ text, count, delta }) =>
          `${asText(text)}<br>Differs by ${delta.toFixed(3)} · ${plural(count, "response")}`
        ),
        hoverinfo: "text",
        marker: { ...look, opacity: 0.8, size: points.map(({ count }) => Math.min(5 + 2 * Math.sqrt(count), 20)) },
      };
    });
  }

  #layout(tolerance) {
    const { scale } = this.state;
    const axis = { gridcolor: "rgba(128, 138, 158, 0.2)", zeroline: false, automargin: true, fixedrange: true };
    const { color } = getComputedStyle(document.body);
    // Sized in pixels about an anchor, so that a drag moves it and cannot tilt it.
    const line = {
      type: "path",
      path: "M-2,0H2V1H-2Z",
      xsizemode: "pixel",
      xanchor: tolerance,
      yref: "paper",
      fillcolor: "#4c78e0",
      line: { width: 0 },
    };
    return {
      margin: { t: 4, r: 10, b: 30, l: 40 },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      font: { color },
      showlegend: true,
      legend: { orientation: "h", y: 1, yanchor: "bottom" },
      xaxis: { ...axis, title: { text: "Difference from the closest right answer (Δ)" }, range: [-0.02, 1.02] },
      yaxis: {
        ...axis,
        title: { text: "Human score" },
        range: [scale[0] - 1.5, scale.at(-1) + 0.5],
        tickvals: [scale[0] - 1, ...scale],
        ticktext: ["none", ...scale],
      },
      shapes: [line],
    };
  }
}
