// The table in work: it keeps the draft in step with the server, and tells the grid what to show.
import { History, columnOf, typedIn, withCells, withColumn } from "./draft.js";
import { banner, byId, counted, sentence } from "./elements.js";
import { Grid } from "./grid.js";
import { drawPanel } from "./panel.js";
import { Rows } from "./rows.js";
import { Gone, call } from "./server.js";

const WIDEST = 340;
const WIDTH_IN_WORK = 200;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = getComputedStyle(document.body).font;
const widthOf = (text) => ruler.measureText(text.slice(0, 80)).width;

export class Work {
  table = null;
  columns = [];
  grid = new Grid(this);
  #sending = Promise.resolve();

  /** `restart` asks the server for its draft again. */
  constructor(restart) {
    this.restart = restart;
  }

  /** Takes a state of the server. With a draft in it, all begins anew from that. */
  take({ id, table }) {
    const isOther = id !== this.id;
    this.id = id;
    this.table = table;
    if (isOther) {
      Object.assign(this, { view: "all", widths: new Map(), counts: [], skipped: new Set(), isFresh: true });
      this.rows = new Rows((window) => this.#fetchRows(window), () => this.#onRows());
    }
    if (table.draft) {
      this.history = new History(table.draft);
      this.sentDraft = table.draft;
      this.revision = table.revision;
      this.current = table.draft.columns[0]?.name;
    }
    if (table.findings.whole) this.counts = table.findings.columns;
    this.explained = null;
    this.rows.refresh();
    this.draw();
    this.#explain();
  }

  get draft() {
    return this.history.draft;
  }

  get isUnsent() {
    return this.table !== null && this.draft !== this.sentDraft;
  }

  /** Whether the findings are of the whole table and of this very draft. */
  get settled() {
    const { revision, whole } = this.table.findings;
    return whole && revision === this.revision && !this.isUnsent;
  }

  reportOn(name) {
    return this.table.findings.columns.find((column) => column.name === name);
  }

  countsOn(name) {
    return this.counts.find((column) => column.name === name);
  }

  /** That of the selected cell if it is in doubt, and else the most useful. */
  get question() {
    const column = columnOf(this.draft, this.current);
    const questions = this.countsOn(this.current)?.questions ?? [];
    const open = questions.filter(({ row }) => !column.typed.some((cell) => cell[0] === row));
    const next = open.find((one) => !this.skipped.has(this.#keyOf(one))) ?? open[0];
    if (!this.explained || this.explained.row === next?.row) return next;
    return { ...open.find(({ row }) => row === this.explained.row), ...this.explained, selected: true };
  }

  #keyOf({ cause, row }) {
    return `${this.current} ${cause || -row}`;
  }

  // The server.

  async request(path, fields = {}) {
    const answer = await call(path, { id: this.id, ...fields });
    if (answer.refused) throw new Error("the table has changed in another tab; this one has caught up");
    return answer;
  }

  /** As `request`, but it shows a failure and gives nothing. */
  call(path, fields) {
    return this.request(path, fields).catch((error) => {
      if (!(error instanceof Gone)) banner(sentence(error.message));
    });
  }

  #fetchRows(window) {
    const fields = { id: this.id, view: this.view, column: this.current ?? "", ...window };
    return call("rows", fields).catch(() => null);
  }

  /** Resolves once the server has the draft. */
  sent() {
    this.#sending = this.#sending.then(async () => {
      if (!this.isUnsent) return;
      const { draft } = this;
      const [first, end] = this.grid.rowsInView;
      const inView = this.rows.all.map(({ row }) => row).filter((row) => this.view !== "all" || (row > first - 9 && row < end + 9));
      const answer = await this.call("draft", { after: this.revision, draft, inView });
      if (!answer) return this.restart();
      this.sentDraft = draft;
      this.revision = answer.revision;
      this.draw();
    });
    return this.#sending;
  }

  async #explain() {
    const { row: position, column } = this.grid;
    const row = this.rows.at(position);
    const name = this.columns[column]?.name;
    if (!row || !this.settled || !this.chosen || name !== this.current) return;
    if (!["doubtful", "mismatch"].includes(this.cell(position, column).state)) return;
    const answer = await call("explain", { id: this.id, column: name, row: row.row }).catch(() => ({}));
    if (!answer.candidates || this.grid.row !== position || this.grid.column !== column) return;
    const reads = this.reportOn(name).reads.filter((read) => this.table.columns.includes(read));
    const cells = reads.map((read) => [read, this.rows.cell(row, this.table.columns.indexOf(read))]);
    this.explained = { row: row.row, cells, ...answer };
    drawPanel(this);
  }

  // What a person does.

  change(draft, current = this.current) {
    this.history.go(draft);
    this.current = current;
    this.#onDraft();
  }

  undo() {
    this.history.undo();
    this.#onDraft();
  }

  redo() {
    this.history.redo();
    this.#onDraft();
  }

  #onDraft() {
    if (!columnOf(this.draft, this.current)) this.current = this.draft.columns.at(-1)?.name;
    if (this.current === undefined) this.setView("all");
    this.explained = null;
    this.chosen = false;
    this.draw();
    this.sent();
  }

  #isTaken(name) {
    return this.columns.some((column) => !column.isNew && column.name.toLowerCase() === name.toLowerCase());
  }

  #newName() {
    let name = "result";
    for (let number = 2; this.#isTaken(name); number++) name = `result ${number}`;
    return name;
  }

  addColumn() {
    const name = this.#newName();
    this.change(withColumn(this.draft, name), name);
    this.goToColumn(name);
  }

  rename(old, name) {
    if (name === "" || (this.#isTaken(name) && name.toLowerCase() !== old.toLowerCase())) {
      banner("A column needs a name of its own.");
      return this.draw();
    }
    this.change(withColumn(this.draft, old, { name }), name);
  }

  async #rowsFrom(first, count, view = this.view) {
    const held = Array.from({ length: count }, (_, at) => this.rows.at(first + at));
    if (view === this.view && held.every(Boolean)) return held;
    const fields = { view, column: this.current ?? "", first, count, left: 0, width: 0 };
    return (await this.call("rows", fields))?.rows ?? [];
  }

  async answer(name, row, value) {
    const [found] = await this.#rowsFrom(row - 1, 1, "all");
    if (found) this.change(withCells(this.draft, name, [[row, value, found.check]]), name);
  }

  async accept(name, cause) {
    await this.sent();
    const answer = await this.call("group", { column: name, cause });
    if (answer) this.change(withCells(this.draft, name, answer.cells), name);
  }

  skip(question) {
    const questions = this.countsOn(this.current).questions;
    this.skipped.add(this.#keyOf(question));
    if (questions.every((one) => this.skipped.has(this.#keyOf(one)))) this.skipped.clear();
    drawPanel(this);
  }

  setView(view) {
    this.view = view;
    this.rows.refresh();
    this.draw();
  }

  goToColumn(name) {
    this.grid.select(this.grid.row, this.columns.findIndex((column) => column.name === name));
    this.grid.focus();
  }

  goToRow(row) {
    this.setView("all");
    this.grid.select(row - 1);
    this.goToColumn(this.current);
  }

  // For the grid.

  get total() {
    return this.view === "all" ? this.table.rows : this.rows.total;
  }

  show(range) {
    this.rows.show(range);
  }

  /** Without a position, the longest. */
  label(position) {
    const row = position === undefined ? this.table.rows : this.view === "all" ? position + 1 : this.rows.at(position)?.row;
    return row?.toLocaleString("en") ?? "";
  }

  heading(column) {
    const { name, isNew } = this.columns[column];
    const state = isNew ? "new"
      : columnOf(this.draft, name) ? "target"
      : this.draft.ruledOut.includes(name) ? "ruled-out"
      : this.reportOn(this.current)?.reads.includes(name) ? "read"
      : "";
    return { text: name, state, title: name };
  }

  cell(position, column) {
    const row = this.rows.at(position);
    const { name, isNew } = this.columns[column];
    if (!row || isNew) return { text: "" };
    const text = column < this.table.columns.length ? this.rows.cell(row, column) : "";
    const inWork = columnOf(this.draft, name);
    const typed = inWork && typedIn(inWork, row);
    const [state, value, confidence] = (inWork && Object.hasOwn(row.outcomes, name) && row.outcomes[name]) || [];
    if (typed !== undefined) return { text: typed, state: "typed" };
    if (row.aside) return { text, state: "aside", title: `Not filled: ${row.aside}` };
    if (state === "mismatch") return { text, state, title: `The rule gives: ${value}` };
    if (!state || this.reportOn(name)?.examples === 0 && !this.reportOn(name).rule) return { text };
    return { text: value, state, title: `Confidence ${Math.floor(100 * confidence)}%` };
  }

  select() {
    const { name } = this.columns[this.grid.column];
    if (columnOf(this.draft, name) && name !== this.current) {
      this.current = name;
      this.rows.refresh();
    }
    this.explained = null;
    // Enter moves on from a typed cell by itself, and that is no wish to see another question.
    this.chosen = !this.isUnsent;
    drawPanel(this);
    this.#explain();
  }

  clickHeading(column) {
    if (this.columns[column].isNew) this.addColumn();
  }

  /** Texts for the selected cell and those below it. Null takes back what was typed. */
  enter(texts) {
    const { row: position, column } = this.grid;
    const { name: shown, isNew } = this.columns[column];
    if (texts.some((text) => text?.includes("\t"))) return banner("Paste one column at a time.");
    const put = (rows) => {
      const name = isNew ? this.#newName() : shown;
      const held = column < this.table.columns.length && this.rows.at(position);
      const isFilled = held && this.rows.cell(held, column).trim() !== "";
      if (!columnOf(this.draft, name) && (isFilled || texts[0] === null)) {
        return isFilled && banner(`To change cells of ${name}, choose “Fill this column” first.`);
      }
      if (isFilled && texts[0] === "") return banner("A cell that the file has filled can be changed, but not emptied.");
      const cells = rows.map(({ row, check }, at) => [row, texts[at], check]);
      this.change(withCells(this.draft, name, cells), name);
    };
    const row = this.rows.at(position);
    if (row && texts.length === 1) put([row]);
    else this.#rowsFrom(position, texts.length).then(put);
  }

  // Drawing.

  #onRows() {
    for (const [at, name] of this.table.columns.entries()) {
      if (this.widths.has(name)) continue;
      const widest = Math.max(0, ...this.rows.all.map((row) => widthOf(this.rows.cell(row, at))));
      if (widest === 0) continue;
      this.widths.set(name, Math.min(Math.max(widest + 24, 1.1 * widthOf(name) + 68), WIDEST));
    }
    this.#layOut();
    if (this.isFresh && this.rows.all.length > 0 && !this.table.kept) this.#begin();
    this.grid.draw();
  }

  /** Goes to the column in which someone has begun to type in the file, or else to the new one. */
  #begin() {
    this.isFresh = false;
    const rows = this.rows.all.filter((row) => !row.aside);
    const typedUpTo = (at) => {
      const filled = rows.map((row) => this.rows.cell(row, at).trim() !== "");
      const gap = filled.indexOf(false);
      return gap > 0 && !filled.includes(true, gap) && gap <= Math.max(rows.length - gap, 10) ? gap : 0;
    };
    const begun = this.table.columns.filter((_, at) => typedUpTo(at) > 0);
    if (this.draft.columns.length === 0 && begun.length === 1) this.change(withColumn(this.draft, begun[0]), begun[0]);
    const name = this.current ?? this.columns.at(-1).name;
    this.grid.select(0, this.columns.findLastIndex((column) => column.name === name));
    this.chosen = false;
    this.grid.focus();
  }

  #layOut() {
    const own = this.table.columns;
    const added = this.draft.columns.map(({ name }) => name).filter((name) => !own.includes(name));
    this.columns = [...own, ...added].map((name) => {
      const least = columnOf(this.draft, name) ? WIDTH_IN_WORK : 0;
      return { name, width: Math.round(Math.max(this.widths.get(name) ?? 130, least)) };
    });
    this.columns.push({ name: "+ New column", width: 140, isNew: true });
  }

  draw() {
    const { table } = this;
    this.#layOut();
    byId("size").textContent = counted(table.rows, "row") + (table.read ? "" : " so far");
    byId("undo").disabled = !this.history.canUndo;
    byId("redo").disabled = !this.history.canRedo;
    byId("save").disabled = this.current === undefined;
    for (const choice of byId("views").children) {
      choice.ariaPressed = choice.dataset.view === this.view;
      choice.disabled = this.current === undefined && choice.dataset.view !== "all";
    }
    document.body.dataset.settled = this.settled;
    drawPanel(this);
    this.grid.draw();
  }
}
