// Draws each chart that the server described. It imports nothing, because downloaded pages hold it inline.
(() => {
  const GRID = "rgba(128, 138, 158, 0.25)";
  const AXIS = { gridcolor: GRID, zerolinecolor: "#858e9e", zeroline: false, automargin: true, fixedrange: true };
  const CONFIG = { responsive: true, displayModeBar: false, showSendToCloud: false };

  async function draw(figure) {
    const { data, layout } = JSON.parse(figure.querySelector("script").textContent);
    const chart = figure.querySelector("div");
    chart.style.height = `${layout.height ?? 280}px`;
    const whole = {
      margin: { t: 10, r: 10, b: 40, l: 50 },
      paper_bgcolor: "rgba(0, 0, 0, 0)",
      plot_bgcolor: "rgba(0, 0, 0, 0)",
      font: { family: getComputedStyle(document.body).fontFamily },
      legend: { orientation: "h", y: 1.02, yanchor: "bottom" },
      hovermode: "closest",
      ...layout,
      xaxis: { ...AXIS, ...layout.xaxis },
      yaxis: { ...AXIS, ...layout.yaxis },
    };
    await Plotly.newPlot(chart, data, whole, CONFIG);
    if (!("hasLinks" in figure.dataset)) return;
    chart.on("plotly_click", ({ points: [point] }) => point.customdata && location.assign(point.customdata));
    chart.on("plotly_hover", ({ points: [point] }) => figure.classList.toggle("leads", Boolean(point.customdata)));
    chart.on("plotly_unhover", () => figure.classList.remove("leads"));
  }

  // Paper is narrower than the screen, and a browser prints without telling plotly.
  function scaleForPrint() {
    for (const picture of document.querySelectorAll(".plot .main-svg")) {
      picture.setAttribute("viewBox", `0 0 ${picture.getAttribute("width")} ${picture.getAttribute("height")}`);
    }
  }

  function restoreScale() {
    for (const picture of document.querySelectorAll(".plot .main-svg")) picture.removeAttribute("viewBox");
  }

  addEventListener("beforeprint", scaleForPrint);
  addEventListener("afterprint", restoreScale);
  document.querySelectorAll(".plot").forEach(draw);
})();
