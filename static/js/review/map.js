// The treemap of an item's clusters. The server has escaped their text, which plotly reads as markup.
import { byId } from "../dom.js";
import { serially } from "../http.js";
import { plural } from "../plural.js";
import { fitted } from "./tile-labels.js";

const NAMES = { green: "✓ Green", red: "✗ Red", yellow: "? Yellow" };
const map = byId("map");
const font = { size: 12, family: getComputedStyle(map).fontFamily };
const { tiles, rest } = JSON.parse(byId("map-data").textContent);

/** A token as the current colour scheme has it. */
function colourOf(token) {
  map.style.outlineColor = `var(--${token})`;
  return getComputedStyle(map).outlineColor;
}

function filteredBy(colour) {
  const query = new URLSearchParams(location.search);
  query.set("colour", colour);
  query.delete("page");
  return `?${query}`;
}

/** The size of each tile as it was last drawn, by its id. */
function boxes() {
  return new Map(
    [...map.querySelectorAll(".slice")].map((slice) => [slice.__data__.data.id, slice.querySelector("path").getBBox()]),
  );
}

function nodes() {
  const leaves = [
    ...tiles.map(({ colour, size, number, score, text, url }) => {
      const hover = `Cluster ${number} · ${size} responses · score ${score ?? "none"}<br>${text}`;
      return { id: `${number}`, colour, size, label: text || "(blank)", hover, url };
    }),
    ...rest.map(({ colour, clusters, responses }) => {
      const label = plural(clusters, "more cluster");
      return {
        id: `rest-${colour}`,
        colour,
        size: responses,
        label,
        hover: `${label} · ${responses} responses`,
        url: filteredBy(colour),
        isMany: true,
      };
    }),
  ];
  const branches = [...Map.groupBy(leaves, (leaf) => leaf.colour)].map(([colour, children]) => {
    const size = children.reduce((sum, leaf) => sum + leaf.size, 0);
    return {
      id: colour,
      colour,
      size,
      label: NAMES[colour],
      hover: `${NAMES[colour]} · ${size} responses`,
      url: filteredBy(colour),
      parent: "all",
    };
  });
  const size = branches.reduce((sum, branch) => sum + branch.size, 0);
  const root = {
    id: "all",
    parent: "",
    size,
    label: `${size.toLocaleString("en")} responses. Choose a tile to open its cluster.`,
    hover: "",
  };
  return [root, ...branches, ...leaves];
}

async function draw() {
  const all = nodes();
  const drawn = boxes();
  const labelOf = ({ id, label }) => (drawn.has(id) && fitted(label, drawn.get(id), font)) || " ";
  const text = colourOf("text");
  const surface = colourOf("surface");
  const shades = Object.fromEntries(
    Object.keys(NAMES).map((name) => [name, [colourOf(`${name}-wash`), colourOf(name)]]),
  );
  const trace = {
    type: "treemap",
    branchvalues: "total",
    ids: all.map((node) => node.id),
    parents: all.map((node) => node.parent ?? node.colour),
    values: all.map((node) => node.size),
    labels: all.map((node) => ("parent" in node ? node.label : labelOf(node))),
    hovertext: all.map((node) => node.hover),
    customdata: all.map((node) => node.url),
    hoverinfo: "text",
    textinfo: "label",
    textfont: { color: all.map((node) => (node.parent ? surface : text)), size: font.size },
    marker: {
      colors: all.map((node) => shades[node.colour]?.[node.parent ? 1 : 0] ?? surface),
      // A grid, or the tile of all the other clusters would look like the largest one.
      pattern: {
        shape: all.map((node) => (node.isMany ? "+" : "")),
        fillmode: "overlay",
        fgcolor: all.map((node) => shades[node.colour]?.[1] ?? surface),
        fgopacity: 0.15,
        size: 14,
        solidity: 0.12,
      },
      line: { width: 0 },
      pad: { t: 24, l: 2, r: 2, b: 2 },
    },
    tiling: { pad: 1 },
    pathbar: { visible: false },
  };
  const layout = {
    margin: { t: 0, r: 0, b: 0, l: 0 },
    paper_bgcolor: "rgba(0, 0, 0, 0)",
    font,
    uniformtext: { minsize: 11, mode: "hide" },
  };
  await Plotly.react(map, [trace], layout, { displayModeBar: false, showSendToCloud: false });
}

/** A label can be fitted only once its tile has been laid out. */
const layOut = serially(async () => {
  await Plotly.Plots.resize(map);
  await draw();
});

await draw();
new ResizeObserver(layOut).observe(map);
map.on("plotly_treemapclick", ({ points: [point] }) => {
  if (point.customdata) location.assign(point.customdata);
  return false;
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
