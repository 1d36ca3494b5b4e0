// All that stands above the table of runs.

/** Sections past this many panels, and the panels of a longer section, are drawn when opened. */
const mostOpenPanels = 18;

function fold(heading, open, contentOf) {
  const details = element("details", { open }, element("summary", {}, heading));
  const fill = () => details.append(...contentOf().flat());
  if (open) fill();
  else details.addEventListener("toggle", fill, { once: true });
  return details;
}

function shareCell(estimate) {
  if (!estimate) return numberCell("–");
  return numberCell(
    percent(estimate.mean),
    note(`(${whole(100 * estimate.low)}–${whole(100 * estimate.high)})`),
  );
}

function figuresTable(panel) {
  const rows = panel.series.map(({ label, style, figures }) => {
    const swatch = element("span", { className: "swatch" });
    swatch.style.background = colours[style];
    return [
      textCell(swatch, label),
      numberCell(whole(figures.tasks)),
      numberCell(whole(figures.runs)),
      shareCell(figures.solved),
      shareCell(figures.test_accuracy),
      numberCell(duration(figures.cpu_seconds.mean)),
      numberCell(whole(figures.evaluations)),
      numberCell(orDash(figures.program_size, threeDigits)),
    ];
  });
  const heads = [
    "",
    "Tasks",
    "Runs",
    "Solved",
    "Test accuracy",
    "CPU time",
    "Evaluations",
    "Program size",
  ];
  return table(heads, rows);
}

function sideBySide({ panels, labels }, measure, title) {
  const cellOf = (panel, label) => {
    const estimate = panel.series.find((series) => series.label === label)?.figures[measure];
    return estimate ? shadedCell(estimate.mean, percent(estimate.mean)) : numberCell("–");
  };
  if (!panels[0].series[0].figures[measure]) return [];
  const rows = panels.map((panel) => [
    textCell(panel.title),
    ...labels.map((label) => cellOf(panel, label)),
  ]);
  return element("figure", {}, element("figcaption", {}, title), table(["", ...labels], rows));
}

function heatMap({ rows }) {
  const roomy = rows[0].chances.length <= 32;
  const cell = (chance, index) => {
    const shaded = shadedCell(chance, roomy ? whole(100 * chance) : "");
    return Object.assign(shaded, { title: `Param ${index + 1}: ${percent(chance)}` });
  };
  return element(
    "table",
    { className: "heat-map" },
    rows.map(({ seed, chances }) =>
      element("tr", {}, element("th", {}, `seed ${seed}`), chances.map(cell)),
    ),
  );
}

function heatMapFigure(maps) {
  const choice = element(
    "select",
    { ariaLabel: "Task and search" },
    maps.map(({ title }) => element("option", {}, title)),
  );
  const holder = element("div");
  const show = () => holder.replaceChildren(heatMap(maps[choice.selectedIndex]));
  choice.selectedIndex = Math.max(
    maps.findIndex(({ rows }) => rows[0].chances.length >= 12),
    0,
  );
  choice.addEventListener("change", show);
  show();
  return element(
    "figure",
    { className: "marginals" },
    element("figcaption", {}, "Marginals where gradient descent stuck: ", choice),
    note(
      "A row is a restart that failed, and a column a Param. A cell is the chance of the right value, " +
        "or of 0 if the task is from a file; dark is 100%.",
    ),
    holder,
  );
}

function sectionContent(section) {
  const comparable = section.labels.length > 0;
  for (const panel of section.panels) {
    // A label keeps its colour from panel to panel, unless there are too many for that.
    panel.series.forEach((series, index) => {
      series.style = comparable ? section.labels.indexOf(series.label) : index;
    });
  }
  const overview =
    comparable && section.panels.length > 1
      ? element(
          "div",
          { className: "overview" },
          sideBySide(section, "solved", "Solved"),
          sideBySide(section, "test_accuracy", "Test accuracy"),
        )
      : [];
  const panels = section.panels.map((panel, index) => {
    const shared = sharedWords(panel.series.map((series) => series.settings)).join(" ");
    const content = () => [note(shared), figuresTable(panel), chartsOf(section, panel)];
    if (index >= mostOpenPanels) return fold(panel.title || `Panel ${index + 1}`, false, content);
    return element("div", { className: "panel" }, element("h3", {}, panel.title), content());
  });
  return [
    overview,
    ...panels,
    section.heat_maps.length > 0 ? heatMapFigure(section.heat_maps) : [],
  ];
}

function transferContent() {
  const figure = ({ title, tunings }) => {
    const rows = tunings.map(({ problem, setting, solved }, own) => [
      textCell(problem),
      textCell(setting),
      ...solved.map((share, other) => {
        const cell = share === null ? numberCell("–") : shadedCell(share, percent(share));
        cell.classList.toggle("own", other === own);
        return cell;
      }),
    ]);
    const heads = ["Tuned for", "Best setting", ...tunings.map(({ problem }) => problem)];
    return element("figure", {}, element("figcaption", {}, title), table(heads, rows, 2));
  };
  const reading =
    "Half the tasks of a row pick its best setting. The cells are the share of the other half " +
    "that it solves; what it loses is the gap to the bold cell of that column.";
  return [element("p", { className: "note" }, reading), report.transfers.map(figure)];
}

function showSections() {
  const contents = document.getElementById("contents");
  const add = (title, open, contentOf) => {
    const details = fold(element("h2", {}, title), open, contentOf);
    details.id = `section-${contents.children.length + 1}`;
    contents.append(
      element(
        "a",
        {
          href: `#${details.id}`,
          onclick: () => {
            details.open = true;
          },
        },
        title,
      ),
    );
    document.getElementById("sections").append(details);
  };
  let panels = 0;
  report.sections.forEach((section, index) => {
    panels += section.panels.length;
    add(section.title, index === 0 || panels <= mostOpenPanels, () => sectionContent(section));
  });
  if (report.transfers.length > 0)
    add("What tuning for one problem loses on another", true, transferContent);
  if (report.errors.length > 0) {
    const list = () => report.errors.map((error) => element("p", { className: "error" }, error));
    add("Errors", report.errors.length <= 20, list);
  }
  contents.append(element("a", { href: "#runs" }, "Runs"));
}

function showHeader() {
  if (report.study) document.title = `ostend report: the ${report.study} study`;
  document.getElementById("title").textContent = document.title;
  document.getElementById("about").textContent =
    `${whole(report.count)} runs, by build ${report.build}`;
  document
    .getElementById("caveats")
    .append(...report.caveats.map((caveat) => element("li", {}, caveat)));
}

showHeader();
showSections();
