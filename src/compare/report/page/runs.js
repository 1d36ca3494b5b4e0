// The table of runs. Its data is in columns, and only one page of rows is ever built.

const runsOnPage = 50;

/** A column is a list of numbers, or of places among its distinct texts. */
function valueAt(name, run) {
  const column = report.runs[name];
  return column.texts ? column.texts[column.rows[run]] : column[run];
}

const cellColours = {
  "#": "#1c2430",
  R: "#0072b2",
  "+": "#56b4e9",
  "@": "#0072b2",
  "&": "#009e73",
  o: "#e69f00",
  x: "#f7ddb0",
};

function picture(drawing, title) {
  const lines = drawing.trimEnd().split("\n");
  const side = Math.max(
    2,
    Math.min(12, Math.floor(56 / lines.length), Math.floor(110 / lines[0].length)),
  );
  const size = { width: side * lines[0].length, height: side * lines.length };
  const canvas = element("canvas", { ...size, title, role: "img", ariaLabel: title });
  const context = canvas.getContext("2d");
  lines.forEach((line, y) =>
    [...line].forEach((mark, x) => {
      context.fillStyle = cellColours[mark] ?? "white";
      context.fillRect(x * side, y * side, side, side);
    }),
  );
  return canvas;
}

function exampleCell(run) {
  if (valueAt("example", run)) return element("td", { className: "task" }, valueAt("example", run));
  const drawn = ["start", "goal", "end"].filter((name) => valueAt(name, run));
  return element(
    "td",
    { className: "pictures" },
    drawn.map((name) => picture(valueAt(name, run), name)),
  );
}

/** Settings that every run has say nothing in a row. */
const sharedSettings = sharedWords(report.runs.settings.texts);
const ownSettings = (text) =>
  text
    .split(" ")
    .filter((setting) => !sharedSettings.includes(setting))
    .join(" ");

/** An experiment's title starts with its number. */
function experimentCell(run) {
  const title = valueAt("experiment", run);
  return element("td", { title }, title.split(".")[0]);
}

function statusCell(run) {
  const status = valueAt("status", run);
  return textCell(status, status === "limit" ? note(` (${valueAt("stop", run)})`) : []);
}

const textColumn = (name, title, cell = (run) => textCell(valueAt(name, run))) => ({
  name,
  title,
  cell,
  shown: report.runs[name].texts.some(Boolean),
});
const numberColumn = (name, title, format) => ({
  name,
  title,
  className: "number",
  cell: (run) => numberCell(orDash(valueAt(name, run), format)),
  shown: report.runs[name].some((value) => value !== null),
});

const runColumns = [
  textColumn("experiment", "Part", experimentCell),
  textColumn("task", "Task", (run) => element("td", { className: "task" }, valueAt("task", run))),
  numberColumn("size", "Size", whole),
  textColumn("search", "Search"),
  textColumn("cost_function", "Cost"),
  {
    ...textColumn("settings", "Settings", (run) => textCell(ownSettings(valueAt("settings", run)))),
    shown: report.runs.settings.texts.length > 1,
  },
  numberColumn("seed", "Seed", String),
  textColumn("status", "Status", statusCell),
  numberColumn("cost", "Best cost", threeDigits),
  numberColumn("accuracy", "Test", percent),
  numberColumn("cpu_seconds", "CPU time", duration),
  numberColumn("evaluations", "Evaluations", whole),
  numberColumn("program_size", "Length", whole),
  {
    name: "example",
    title: "Example",
    cell: exampleCell,
    shown: ["example", "start"].some((name) => report.runs[name].texts.some(Boolean)),
  },
  textColumn("program", "Program", (run) => textCell(element("pre", {}, valueAt("program", run)))),
].filter((column) => column.shown);

/** For each run, a number that orders it. Texts are ranked once, with their digits read as numbers. */
function sortKeys(name) {
  const column = report.runs[name];
  if (!column.texts) return column.map((value) => value ?? -1);
  const { compare } = new Intl.Collator("en", { numeric: true });
  const ranks = new Uint32Array(column.texts.length);
  [...column.texts.keys()]
    .sort((a, b) => compare(column.texts[a], column.texts[b]))
    .forEach((place, rank) => {
      ranks[place] = rank;
    });
  return column.rows.map((place) => ranks[place]);
}

/** The runs in which every word stands in one column or another. */
function matching(runs, query) {
  const columns = ["experiment", "task", "search", "cost_function", "settings", "status"].map(
    (name) => report.runs[name],
  );
  return query
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean)
    .reduce((kept, word) => {
      const hits = columns.map(({ texts }) =>
        texts.map((text) => text.toLowerCase().includes(word)),
      );
      return kept.filter((run) => columns.some(({ rows }, at) => hits[at][rows[run]]));
    }, runs);
}

function showRuns() {
  const [filter, previous, next, range] = ["filter", "previous", "next", "range"].map((id) =>
    document.getElementById(id),
  );
  const order = [...Array(report.count).keys()];
  const body = element("tbody");
  let kept = order;
  let first = 0;

  function turnTo(start) {
    first = start;
    const runs = kept.slice(first, first + runsOnPage);
    body.replaceChildren(
      ...runs.map((run) =>
        element(
          "tr",
          {},
          runColumns.map((column) => column.cell(run)),
        ),
      ),
    );
    range.textContent = `${whole(Math.min(first + 1, kept.length))} to ${whole(first + runs.length)} of ${whole(kept.length)}`;
    previous.disabled = first === 0;
    next.disabled = first + runsOnPage >= kept.length;
  }

  function refilter() {
    kept = matching(order, filter.value);
    turnTo(0);
  }

  function sortBy(name, head) {
    const sign = head.ariaSort === "ascending" ? -1 : 1;
    const keys = sortKeys(name);
    order.sort((a, b) => sign * (keys[a] - keys[b]));
    for (const other of heads) other.ariaSort = null;
    head.ariaSort = sign > 0 ? "ascending" : "descending";
    refilter();
  }

  const heads = runColumns.map(({ name, title, className = "" }) => {
    const head = element(
      "th",
      { className },
      element("button", { type: "button", onclick: () => sortBy(name, head) }, title),
    );
    return head;
  });
  filter.addEventListener("input", refilter);
  previous.addEventListener("click", () => turnTo(first - runsOnPage));
  next.addEventListener("click", () => turnTo(first + runsOnPage));
  document.getElementById("run-table").append(element("thead", {}, element("tr", {}, heads)), body);
  document.getElementById("picture-key").hidden = !report.runs.start.texts.some(Boolean);
  turnTo(0);
}

showRuns();
drawing.then(() => {
  document.body.dataset.drawn = "true";
});
