// Beside the grid: the column in work, what is left of it, its next question, its rule and inputs.
import { columnOf, withColumn, withoutColumn } from "./draft.js";
import { button, byId, counted, element, onOneLine, sentence } from "./elements.js";

const text = (tag, value, properties = {}) => element(tag, { dir: "auto", ...properties }, value);
const quiet = (value) => element("p", { className: "quiet" }, value);
const section = (id, ...children) => element("section", { id }, ...children);
const spread = (...children) => element("div", { className: "spread" }, ...children);

export function drawPanel(work) {
  // What is being typed into a field outlasts the drawing.
  const { id, value, defaultValue, selectionStart, selectionEnd } = document.activeElement;
  const hadFocus = byId("panel").contains(document.activeElement);
  const parts = work.current === undefined ? introduction(work) : columnInWork(work);
  byId("panel").replaceChildren(...parts.filter(Boolean));
  if (!hadFocus) return;
  const field = byId(id);
  if (!field) return work.grid.focus();
  field.focus();
  if (selectionStart == null || value === defaultValue) return;
  field.value = value;
  field.setSelectionRange(selectionStart, selectionEnd);
}

function introduction(work) {
  return [
    section(
      "start",
      element("h2", {}, "Type what you want"),
      quiet("Type a result into the new column, or into any empty cell. The rest fills in as you go."),
      element("p", {}, button("Add a column", () => work.addColumn(), { className: "main" })),
    ),
    pick(work),
  ];
}

/** For a column that is not in work, such as one with only a few gaps. */
function pick(work) {
  const column = work.columns[work.grid.column];
  if (!column || column.isNew || columnOf(work.draft, column.name)) return null;
  const take = () => work.change(withColumn(work.draft, column.name), column.name);
  return section("pick", spread(text("span", column.name), button("Fill this column", take)));
}

function columnInWork(work) {
  const column = columnOf(work.draft, work.current);
  const report = work.reportOn(column.name);
  const { error, outdated } = work.table.findings;
  return [
    heading(work, column, report),
    error && section("error", element("p", { className: "bad", role: "alert" }, sentence(error))),
    outdated > 0 &&
      section("outdated", quiet(`${counted(outdated, "typed cell")} left out: the table has changed there.`)),
    report && !report.rule && noRule(report),
    report?.examples !== 0 || report?.rule ? question(work, column, report) : null,
    rule(work, column, report),
    inputs(work, report),
    pick(work),
  ];
}

function heading(work, column, report) {
  const tab = ({ name }) =>
    button(name, () => work.goToColumn(name), { "aria-pressed": name === column.name, dir: "auto" });
  const tabs = work.draft.columns.length > 1 && work.draft.columns.map(tab);
  const stop = () => work.change(withoutColumn(work.draft, column.name));
  const isAdded = !work.table.columns.includes(column.name);
  const rename = (event) => work.rename(column.name, event.target.value.trim());
  const name = isAdded
    ? element("input", { id: "column-name", defaultValue: column.name, onchange: rename, dir: "auto", "aria-label": "The column's name" })
    : text("h2", column.name);
  name.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    work.grid.focus();
  };
  return section(
    "column",
    tabs && element("div", { className: "buttons tabs" }, tabs),
    spread(name, button(isAdded ? "Remove" : "Stop filling", stop, { className: "link" })),
    report?.rule && counts(work),
  );
}

function counts(work) {
  const report = work.countsOn(work.current);
  if (!report) return quiet("Counting…");
  const { sure, doubtful, mismatched, ragged } = report;
  const bar = element("div", { className: "bar" }, element("div"));
  bar.firstChild.style.width = `${(100 * sure) / Math.max(sure + doubtful, 1) || (doubtful ? 0 : 100)}%`;
  const left = doubtful > 0 ? `${doubtful.toLocaleString("en")} in doubt` : "none in doubt";
  return element(
    "div",
    { id: "counts", className: work.settled ? "" : "counting", role: "status" },
    bar,
    spread(element("b", {}, `${counted(sure, "row")} done`), element("span", {}, left)),
    mismatched > 0 && quiet(`The rule disagrees with ${counted(mismatched, "filled cell")}.`),
    ragged > 0 && quiet(`${counted(ragged, "row")} with too many or too few fields.`),
  );
}

function noRule({ examples, obstacle }) {
  if (examples === 0) {
    return section("no-rule", quiet("Type the result for any row, and press Enter."));
  }
  const why = obstacle.replace(/^the answer for /, "").replace(/^\S*\/([^/]*:\d+): /, "$1: ");
  return section("no-rule", element("h3", {}, "No rule fits yet"), why && text("p", sentence(why)));
}

function question(work, column, report) {
  const asked = work.question;
  if (!asked) {
    if (!work.settled || !report?.rule) return null;
    const glance = button("the most unusual rows", () => work.setView("unusual"), { className: "link" });
    return section("done", element("h3", {}, "No questions"), element("p", {}, "Have a look at ", glance, ", and save."));
  }
  const { row, cells = [], reason, candidates, count, selected } = asked;
  const answer = (value) => work.answer(column.name, row, value);
  const field = element("input", { id: "answer", dir: "auto", placeholder: "Type the result", "aria-label": "The result", autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    const value = field.value;
    field.value = "";
    if (value !== "") answer(value);
  };
  const choice = (value, at) => button(onOneLine(value) || "(empty)", () => answer(value), { dir: "auto", id: `candidate-${at}` });
  const link = (label, action) => button(label, action, { className: "link" });
  return section(
    "question",
    spread(
      element("h3", {}, selected ? "This cell" : report?.rule ? "Next question" : "This row would help most"),
      link(`Row ${row.toLocaleString("en")}`, () => work.goToRow(row)),
    ),
    cells.length > 0 && element("dl", {}, cells.flatMap(([name, cell]) => [text("dt", name), text("dd", cell)])),
    report?.rule && reason && quiet(sentence(reason)),
    candidates.length > 0 && element("div", { className: "buttons candidates" }, candidates.map(choice)),
    element("form", { className: "line", onsubmit }, field, element("button", {}, "Answer")),
    spread(
      link("Leave it empty", () => answer("")),
      count > 1 && report?.rule && candidates.length > 0 &&
        link(`Accept all ${count.toLocaleString("en")} like it`, () => work.accept(column.name, asked.cause)),
      !selected && link("Skip", () => work.skip(asked)),
    ),
  );
}

function rule(work, column, report) {
  const shown = column.rule || report?.rule || "";
  const setRule = (notation) => work.change(withColumn(work.draft, column.name, { rule: notation }));
  const onkeydown = (event) => {
    if (event.key === "Escape") event.target.value = shown;
    else if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (event.target.value !== shown) setRule(event.target.value.trim());
    work.grid.focus();
  };
  const field = { id: "rule", defaultValue: shown, onkeydown, spellcheck: false, placeholder: "None yet", "aria-label": "The rule" };
  return section(
    "rule-part",
    spread(
      element("h3", {}, column.rule ? "Your rule" : "Rule"),
      column.rule ? button("Learn it again", () => setRule(""), { className: "link" }) : element("span", { className: "quiet" }, "Edit, then Enter"),
    ),
    element("textarea", field),
  );
}

function inputs(work, report) {
  const { draft } = work;
  const box = (name, at) => {
    const others = draft.ruledOut.filter((other) => other !== name);
    const onchange = (event) => work.change({ ...draft, ruledOut: event.target.checked ? others : [...others, name] });
    const checked = !draft.ruledOut.includes(name);
    const className = report?.reads.includes(name) ? "read" : "";
    return element("label", { className }, element("input", { type: "checkbox", id: `input-${at}`, checked, onchange }), text("bdi", name));
  };
  const names = work.table.columns.filter((name) => !columnOf(draft, name));
  return section("inputs", element("h3", {}, "May read"), element("div", { className: "buttons inputs" }, names.map(box)));
}
