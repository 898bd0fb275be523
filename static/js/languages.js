// The heat map of links by group. The server has escaped its labels.
import { byId } from "./dom.js";

const chart = byId("heat-map");
const { groups, labels: numbered, shares, urls } = JSON.parse(byId("heat-data").textContent);
const labels = numbered.map((label) => `Link ${label}`);
const dark = matchMedia("(prefers-color-scheme: dark)");
const MOST_WITH_FIGURES = 20;

function draw() {
  const trace = {
    type: "heatmap",
    z: shares,
    x: groups.map((_, at) => at),
    y: labels,
    hovertext: shares.map((row, at) => row.map((share, column) => `${labels[at]}<br>${groups[column]}: ${share}%`)),
    hoverinfo: "text",
    texttemplate: groups.length > MOST_WITH_FIGURES ? "" : "%{z:.1f}%",
    colorscale: dark.matches ? [[0, "#252a34"], [1, "#97b0ff"]] : [[0, "#f1f3f6"], [1, "#2f54c9"]],
    zmin: 0,
    zmax: Math.max(1, ...shares.flat()),
    xgap: 2,
    ygap: 2,
    colorbar: { thickness: 10, outlinewidth: 0, ticksuffix: "%" },
  };
  const axis = { automargin: true, fixedrange: true, showgrid: false, zeroline: false, ticks: "" };
  const layout = {
    height: 70 + 25 * labels.length,
    margin: { t: 30, r: 0, b: 4, l: 10 },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    font: { color: getComputedStyle(chart).color, family: getComputedStyle(chart).fontFamily },
    xaxis: { ...axis, side: "top", tickvals: trace.x, ticktext: groups },
    yaxis: { ...axis, type: "category", ticklabelstandoff: 6, autorange: "reversed" },
  };
  return Plotly.react(chart, [trace], layout, { responsive: true, displayModeBar: false, showSendToCloud: false });
}

await draw();
dark.addEventListener("change", draw);
chart.on(
  "plotly_click",
  ({ points: [{ pointIndex: [row, column] }] }) => urls[row][column] && location.assign(urls[row][column]),
);
