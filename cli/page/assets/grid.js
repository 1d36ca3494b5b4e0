// A grid that draws only the cells in view, and is worked by keyboard as a spreadsheet is.
import { byId, element, onOneLine } from "./elements.js";

const ROW = 28;

/** Browsers limit an element's height. Past this, the scroll bar moves more than the rows do. */
const TALLEST = 8_000_000;

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/**
 * `sheet` gives `columns` and `total`, and `heading(column)`, `label(row)` and `cell(row, column)`.
 * It hears of `show(range)`, `select()`, `enter(texts)` and `clickHeading(column)`.
 */
export class Grid {
  row = 0;
  column = 0;
  #top = 0;
  #edges = [0];
  #editing = null;
  #frame = 0;
  #expectedScroll = 0;
  #scroller = byId("grid");
  #editor = byId("editor");

  constructor(sheet) {
    this.sheet = sheet;
    const editor = this.#editor;
    new ResizeObserver(() => this.draw()).observe(this.#scroller);
    this.#scroller.addEventListener("scroll", () => this.#onScroll());
    this.#scroller.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    byId("cells").addEventListener("mousedown", (event) => this.#onPress(event));
    editor.addEventListener("keydown", (event) => this.#onKey(event));
    // The editor always has the focus, so that an input method can begin in it.
    for (const name of ["input", "compositionstart"]) {
      editor.addEventListener(name, () => this.#open("typing"));
    }
    editor.addEventListener("blur", () => document.hasFocus() && this.commit());
    editor.addEventListener("copy", (event) => this.#onCopy(event));
    editor.addEventListener("paste", (event) => this.#onPaste(event));
  }

  get editing() {
    return this.#editing !== null;
  }

  focus() {
    this.#editor.focus({ preventScroll: true });
    // A dialog that closes gives back the focus, but not the caret.
    if (!this.editing) this.#editor.select();
  }

  /** The rows in view, as [first, end). */
  get rowsInView() {
    const end = Math.ceil((this.#top + this.#height) / ROW);
    return [Math.floor(this.#top / ROW), Math.min(end, this.sheet.total)];
  }

  select(row, column = this.column) {
    this.commit();
    this.#measure();
    this.row = clamp(row, 0, this.sheet.total - 1);
    this.column = clamp(column, 0, this.sheet.columns.length - 1);
    this.#scrollTo(clamp(this.#top, (this.row + 1) * ROW - this.#height, this.row * ROW));
    const [left, right] = this.#edges.slice(this.column);
    const { scrollLeft, clientWidth } = this.#scroller;
    this.#scroller.scrollLeft = Math.min(Math.max(scrollLeft, right - clientWidth), left - this.#edges[0]);
    this.sheet.select();
    this.draw();
  }

  commit() {
    if (!this.editing) return;
    const text = this.#editor.value;
    const changed = this.#editing === "typing" || text !== this.#text();
    this.#close();
    if (changed || this.sheet.cell(this.row, this.column).state === "doubtful") {
      this.sheet.enter([text]);
    }
  }

  draw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#paint();
    });
  }

  get #height() {
    return this.#scroller.clientHeight - ROW;
  }

  get #lastTop() {
    return Math.max(this.sheet.total * ROW - this.#height, 0);
  }

  get #scale() {
    return Math.max(this.#lastTop / TALLEST, 1);
  }

  #text() {
    return this.sheet.cell(this.row, this.column).text;
  }

  #measure() {
    this.#edges = [26 + 8 * this.sheet.label().length];
    for (const { width } of this.sheet.columns) this.#edges.push(this.#edges.at(-1) + width);
    const { clientWidth, clientHeight } = this.#scroller;
    const height = this.#lastTop / this.#scale + clientHeight;
    Object.assign(byId("extent").style, { width: `${this.#edges.at(-1)}px`, height: `${height}px` });
    Object.assign(byId("window").style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
  }

  #scrollTo(top) {
    this.#top = clamp(top, 0, this.#lastTop);
    this.#scroller.scrollTop = this.#top / this.#scale;
    this.#expectedScroll = this.#scroller.scrollTop;
  }

  #onScroll() {
    const { scrollTop } = this.#scroller;
    if (scrollTop !== this.#expectedScroll) this.#top = scrollTop * this.#scale;
    this.#expectedScroll = scrollTop;
    this.#paint();
  }

  #onWheel(event) {
    if (this.#scale === 1 || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : ROW;
    this.#scroller.scrollLeft += event.deltaX * unit;
    this.#scrollTo(this.#top + event.deltaY * unit);
    this.draw();
  }

  #paint() {
    const { sheet } = this;
    if (sheet.columns.length === 0) return;
    this.#measure();
    this.#top = clamp(this.#top, 0, this.#lastTop);
    this.row = clamp(this.row, 0, sheet.total - 1);
    this.column = Math.min(this.column, sheet.columns.length - 1);
    const edges = this.#edges;
    const { scrollLeft, clientWidth } = this.#scroller;
    const columns = [...sheet.columns.keys()].filter(
      (at) => edges[at + 1] > scrollLeft + edges[0] && edges[at] < scrollLeft + clientWidth,
    );
    const [first, end] = this.rowsInView;
    sheet.show({ first, end, left: columns[0] ?? 0, right: (columns.at(-1) ?? 0) + 1 });

    const place = (node, left, width) => {
      node.style.cssText = `left:${left}px;width:${width}px`;
      return node;
    };
    const line = (row, top, label, describe) => {
      const cells = columns.map((column) => {
        const { text, state = "", title = "" } = describe(column);
        const role = row < 0 ? "columnheader" : "gridcell";
        const node = element("div", { role, className: state, title, dir: "auto" }, text);
        Object.assign(node.dataset, { row, column });
        return place(node, edges[column] - scrollLeft, edges[column + 1] - edges[column]);
      });
      const className = row === this.row ? "number here" : "number";
      const number = place(element("div", { role: "rowheader", className }, label), 0, edges[0]);
      const node = element("div", { role: "row", "aria-rowindex": row + 2 }, number, cells);
      node.style.top = `${top}px`;
      return node;
    };
    const lines = [line(-1, 0, "", (column) => sheet.heading(column))];
    lines[0].className = "head";
    const topOf = (row) => Math.round((row + 1) * ROW - this.#top);
    for (let row = first; row < end; row++) {
      lines.push(line(row, topOf(row), sheet.label(row), (column) => this.#shown(row, column)));
    }
    byId("cells").replaceChildren(...lines);
    byId("cells").setAttribute("aria-rowcount", sheet.total + 1);

    const { text, state } = sheet.cell(this.row, this.column);
    const name = sheet.columns[this.column].name;
    this.#editor.ariaLabel = `${name}, row ${sheet.label(this.row)}: ${text} ${state ?? ""}`;
    place(this.#editor, edges[this.column] - scrollLeft, sheet.columns[this.column].width + 1);
    this.#editor.style.top = `${sheet.total > 0 ? clamp(topOf(this.row), -ROW, TALLEST) : -2 * ROW}px`;
  }

  #shown(row, column) {
    const cell = this.sheet.cell(row, column);
    if (cell.state === "typed" && cell.text === "") return { text: "(empty)", state: "typed empty" };
    return { ...cell, text: onOneLine(cell.text.slice(0, 300)) };
  }

  /** While "typing" the arrows leave the cell, and while "revising" they move in it. */
  #open(mode) {
    if (this.editing) return;
    if (mode === "revising") this.#editor.value = this.#text();
    this.#editing = mode;
    this.#editor.classList.add("open");
  }

  #close() {
    this.#editing = null;
    this.#editor.value = "";
    this.#editor.classList.remove("open");
  }

  #onPress(event) {
    const { row, column } = event.target.dataset;
    if (row === undefined || event.button !== 0) return;
    event.preventDefault();
    this.select(row < 0 ? this.row : Number(row), Number(column));
    this.focus();
    if (row < 0) this.sheet.clickHeading(Number(column));
    else if (event.detail === 2) this.#open("revising");
  }

  #onKey(event) {
    if (event.isComposing) return;
    const { key, shiftKey, altKey } = event;
    const far = event.ctrlKey || event.metaKey;
    const move = (down, across) => this.select(this.row + down, this.column + across);
    const page = Math.floor(this.#height / ROW);
    const step = shiftKey ? -1 : 1;
    const leavesGrid = key === "Tab" && !this.editing && !this.sheet.columns[this.column + step];
    if (leavesGrid) return;
    if (key === "Enter" && altKey && this.editing) document.execCommand("insertText", false, "\n");
    else if (key === "Enter") move(step, 0);
    else if (key === "Tab") move(0, step);
    else if (key === "Escape") this.#close();
    else if (key === "F2") this.#open("revising");
    else if (this.#editing === "revising") return;
    else if (key in MOVES) move(...MOVES[key].map((by) => by * (far ? 1e12 : 1)));
    else if (this.editing) return;
    else if (key === "PageDown" || key === "PageUp") move(key === "PageUp" ? -page : page, 0);
    else if (key === "Home") this.select(far ? 0 : this.row, 0);
    else if (key === "End") this.select(far ? Infinity : this.row, Infinity);
    else if (key === "Delete" || key === "Backspace") this.sheet.enter([null]);
    else return;
    event.preventDefault();
  }

  #onCopy(event) {
    if (this.editing) return;
    event.clipboardData.setData("text/plain", this.#text());
    event.preventDefault();
  }

  /** Lines go down the column. */
  #onPaste(event) {
    if (this.editing) return;
    event.preventDefault();
    const text = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "");
    if (text) this.sheet.enter(text.split(/\r?\n/));
  }
}
