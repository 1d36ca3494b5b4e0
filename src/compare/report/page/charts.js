// The five charts of a panel.

// Okabe and Ito's colours, which stay apart for the colour-blind, and three more.
const colours = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#d55e00",
  "#cc79a7",
  "#56b4e9",
  "#222222",
  "#8c6d31",
  "#7b4fbf",
  "#8a8f98",
];
const markers = [
  "circle",
  "rect",
  "triangle",
  "rectRot",
  "crossRot",
  "star",
  "cross",
  "rectRounded",
  "circle",
  "triangle",
];

const errorBars = {
  id: "errorBars",
  beforeDatasetsDraw(chart) {
    const { ctx, chartArea, scales, data } = chart;
    const height = (value) =>
      Math.min(Math.max(scales.y.getPixelForValue(value), chartArea.top), chartArea.bottom);
    ctx.save();
    ctx.globalAlpha = 0.45;
    ctx.lineWidth = 1.5;
    data.datasets.forEach((dataset, index) => {
      if (!chart.isDatasetVisible(index)) return;
      // Side by side, so that no bar hides another.
      const shift = 2.5 * (index - (data.datasets.length - 1) / 2);
      ctx.strokeStyle = dataset.borderColor;
      ctx.beginPath();
      for (const { x, low, high } of dataset.data) {
        ctx.moveTo(scales.x.getPixelForValue(x) + shift, height(low));
        ctx.lineTo(scales.x.getPixelForValue(x) + shift, height(high));
      }
      ctx.stroke();
    });
    ctx.restore();
  },
};

const titled = (text) => ({ display: true, text });

function shareAxis(title) {
  return { min: 0, max: 1, title: titled(title), ticks: { stepSize: 0.25 }, format: percent };
}

/** With the roundest ticks that leave room for each other's labels. */
function timeAxis(title, range = {}) {
  const afterBuildTicks = (axis) => {
    const room = Math.log(axis.max / axis.min) / 6;
    const rank = ({ value }) => {
      const leading = Number(value.toExponential(3).split("e")[0]);
      return [leading === 1, leading === 2 || leading === 5, leading % 1 === 0, true].indexOf(true);
    };
    const kept = [];
    for (const tick of [...axis.ticks].sort((a, b) => rank(a) - rank(b))) {
      const isClear = ({ value }) => Math.abs(Math.log(value / tick.value)) >= room;
      if (kept.every(isClear) && (rank(tick) < 2 || kept.length < 3)) kept.push(tick);
    }
    axis.ticks = axis.ticks.filter((tick) => kept.includes(tick));
  };
  return { type: "logarithmic", title: titled(title), format: duration, afterBuildTicks, ...range };
}

function sizeAxis(section, panel) {
  const sizes = [
    ...new Set(panel.series.flatMap((series) => series.by_size.map((point) => point.size))),
  ];
  sizes.sort((a, b) => a - b);
  const [least, most] = [sizes[0], sizes.at(-1)];
  const logarithmic = least > 0 && most / least >= 16;
  const margin = (most - least) / 20 || 1;
  return {
    type: logarithmic ? "logarithmic" : "linear",
    min: logarithmic ? least / 1.2 : least - margin,
    max: logarithmic ? most * 1.2 : most + margin,
    title: titled(
      ["string", "text", "grammar"].includes(section.domain) ? "Task size (examples)" : "Task size",
    ),
    format: whole,
    afterBuildTicks: (axis) => {
      axis.ticks = sizes.map((value) => ({ value }));
    },
  };
}

function drawChart(canvas, panel, { x, y, pointsOf, intervals }) {
  const axis = ({ format, ...rest }) => ({
    ...rest,
    grid: { color: "#edf0f3" },
    ticks: { ...rest.ticks, maxRotation: 0, callback: (value) => format(value) },
  });
  const datasets = panel.series.map((series) => ({
    label: series.label,
    data: pointsOf(series),
    borderColor: colours[series.style],
    backgroundColor: colours[series.style],
    pointStyle: markers[series.style],
    pointRadius: intervals ? 3.5 : 0,
    borderWidth: 1.8,
    clip: false,
  }));
  const label = ({ dataset, raw }) =>
    `${dataset.label}: ${y.format(raw.y)}${intervals ? ` (${y.format(raw.low)} to ${y.format(raw.high)})` : ""}`;
  return new Chart(canvas, {
    type: "line",
    data: { datasets },
    plugins: intervals ? [errorBars] : [],
    options: {
      animation: false,
      maintainAspectRatio: false,
      layout: { padding: { top: 6, right: 8 } },
      interaction: { mode: "nearest", axis: "x", intersect: false },
      scales: { x: axis(x), y: axis(y) },
      plugins: {
        legend: {
          position: "bottom",
          labels: { usePointStyle: true, boxWidth: 8, boxHeight: 8, padding: 7 },
        },
        tooltip: { callbacks: { title: ([{ raw }]) => x.format(raw.x), label } },
      },
    },
  });
}

/** Charts are drawn one at a time, so that the page answers while it fills. */
let drawing = Promise.resolve();

function chartFigure(caption, panel, description) {
  const canvas = element("canvas", { role: "img", ariaLabel: caption });
  const turn = () => new Promise((resolve) => setTimeout(resolve));
  drawing = drawing.then(turn).then(() => drawChart(canvas, panel, description));
  return element(
    "figure",
    {},
    element("figcaption", {}, caption),
    element("div", { className: "plot" }, canvas),
  );
}

function chartsOf(section, panel) {
  const bySize = (caption, measure, y) => {
    const pointsOf = (series) =>
      series.by_size
        .filter((point) => point[measure])
        .map((point) => ({ x: point.size, y: point[measure].mean, ...point[measure] }));
    if (panel.series.every((series) => pointsOf(series).length === 0)) return [];
    return chartFigure(caption, panel, {
      x: sizeAxis(section, panel),
      y,
      pointsOf,
      intervals: true,
    });
  };
  const byTime = (caption, curve, y) => {
    const x = timeAxis("CPU time", { min: section.seconds[0], max: section.seconds.at(-1) });
    const pointsOf = (series) =>
      series[curve].map((value, at) => ({ x: section.seconds[at], y: value }));
    return chartFigure(caption, panel, { x, y, pointsOf });
  };
  // Room for the intervals, but not for those of a task or two, which span many powers of ten.
  const suggestedMax = panel.series
    .flatMap((series) => series.by_size)
    .reduce((most, { cpu_seconds: time }) => Math.max(most, Math.min(time.high, 3 * time.mean)), 0);
  return element(
    "div",
    { className: "charts" },
    bySize("Solved by size", "solved", shareAxis("Solved")),
    bySize("Test accuracy by size", "test_accuracy", shareAxis("Test examples right")),
    bySize("Learning time by size", "cpu_seconds", timeAxis("Mean CPU time", { suggestedMax })),
    byTime("Solved over time", "solved_by", shareAxis("Runs solved")),
    byTime("Cost over time", "cost_by", shareAxis("Mean best cost, of the first")),
  );
}
