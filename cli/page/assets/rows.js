// The rows near those in view, fetched as the grid scrolls and as the findings change.

const ROWS_AROUND = 60;
const COLUMNS_AROUND = 8;

export class Rows {
  total = 0;
  #held = { first: 0, left: 0, width: 0, rows: [] };
  #range = { first: 0, end: 40, left: 0, right: 12 };
  #stale = true;
  #fetching = false;

  /** `fetch(window)` asks the server; `onChange` hears when rows have come. */
  constructor(fetch, onChange) {
    this.fetch = fetch;
    this.onChange = onChange;
  }

  get all() {
    return this.#held.rows;
  }

  at(position) {
    return this.#held.rows[position - this.#held.first];
  }

  cell(row, column) {
    return row.cells[column - this.#held.left] ?? "";
  }

  show(range) {
    this.#range = range;
    this.#update();
  }

  refresh() {
    this.#stale = true;
    this.#update();
  }

  #covers({ first, end, left, right }) {
    const held = this.#held;
    const lastWanted = Math.min(end + ROWS_AROUND / 2, this.total);
    const hasRows = held.first <= Math.max(first - ROWS_AROUND / 2, 0) && lastWanted <= held.first + held.count;
    return hasRows && held.left <= left && right <= held.left + held.width;
  }

  /** One request at a time, always for where the grid is by then. */
  async #update() {
    if (this.#fetching || (!this.#stale && this.#covers(this.#range))) return;
    this.#fetching = true;
    this.#stale = false;
    const first = Math.max(this.#range.first - ROWS_AROUND, 0);
    const left = Math.max(this.#range.left - COLUMNS_AROUND, 0);
    const count = this.#range.end + ROWS_AROUND - first;
    const window = { first, count, left, width: this.#range.right + COLUMNS_AROUND - left };
    const answer = await this.fetch(window);
    this.#fetching = false;
    if (!answer?.rows) return;
    this.#held = { ...window, ...answer };
    this.total = answer.total;
    this.onChange();
    this.#update();
  }
}
