// The live chart of a learning run.
import { request } from "./http.js";
import { plural } from "./plural.js";

const chart = document.getElementById("run-chart");
const COLOURS = ["#4c78e0", "#a45fd6", "#1c9aa0", "#e07b2a", "#d6488f"];
const scheme = matchMedia("(prefers-color-scheme: dark)");

// Left to itself, plotly labels every digit of a short logarithmic axis, and they overlap.
function temperatureTicks(steps) {
  const powers = steps.filter((step) => step.temperature > 0).map((step) => Math.log10(step.temperature));
  const span = Math.max(...powers) - Math.min(...powers);
  return { dtick: span < 2 ? "D2" : Math.ceil(span / 4), tickformat: ".1~g" };
}

function draw(steps) {
  scheme.onchange = () => draw(steps);
  const restarts = [...Map.groupBy(steps, (step) => step.restart)].sort(([a], [b]) => a - b);
  const line = (restartSteps, field) => ({
    x: restartSteps.map((step) => step.iteration),
    y: restartSteps.map((step) => step[field]),
    mode: "lines",
  });
  const traces = restarts.flatMap(([restart, restartSteps]) => {
    const look = {
      name: `Restart ${restart + 1}`,
      legendgroup: `${restart}`,
      line: { color: COLOURS[restart % COLOURS.length], width: 1.5 },
    };
    return [{ ...line(restartSteps, "objective"), ...look }, {
      ...line(restartSteps, "temperature"),
      ...look,
      yaxis: "y2",
      showlegend: false,
    }];
  });
  const grid = { gridcolor: "rgba(128, 138, 158, 0.2)", zeroline: false, automargin: true };
  const layout = {
    margin: { t: 10, r: 10, b: 40, l: 60 },
    paper_bgcolor: "rgba(0, 0, 0, 0)",
    plot_bgcolor: "rgba(0, 0, 0, 0)",
    font: { color: getComputedStyle(document.body).color },
    legend: { orientation: "h", y: 1.02, yanchor: "bottom" },
    xaxis: { ...grid, title: { text: "Steps of the search (iterations)" }, anchor: "y2", rangemode: "nonnegative" },
    yaxis: { ...grid, title: { text: "Fit to the human scores" }, domain: [0.34, 1] },
    yaxis2: {
      ...grid,
      title: { text: "Risks taken" },
      domain: [0, 0.26],
      type: "log",
      ...temperatureTicks(steps),
    },
  };
  Plotly.react(chart, traces, layout, { responsive: true, displayModeBar: false, showSendToCloud: false });
}

function describe(run) {
  if (run.state === "queued") return run.whyWaiting ? `Queued. ${run.whyWaiting}` : "Queued";
  return run.stage;
}

function timeLeft(seconds) {
  if (seconds === null) return "";
  return seconds < 90
    ? `About ${plural(Math.max(seconds, 1), "second")} left`
    : `About ${Math.round(seconds / 60)} minutes left`;
}

async function follow() {
  const state = document.getElementById("run-state");
  try {
    const run = await request(chart.dataset.url);
    if (run.steps.length) draw(run.steps);
    if (!("active" in chart.dataset)) return;
    if (!run.isActive) return location.reload();
    // A screen reader speaks each change to a status, so it changes only with the stage.
    if (state.textContent !== describe(run)) state.textContent = describe(run);
    document.getElementById("run-time").textContent = timeLeft(run.secondsLeft);
    document.getElementById("run-progress").value = run.progress;
  } catch (error) {
    if (!state) throw error;
    state.textContent = error.message;
  }
  setTimeout(follow, 500);
}

if (chart) follow();
