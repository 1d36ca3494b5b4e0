// What a person has done: the columns in work, their typed cells and edited rules, and the columns
// ruled out. A draft is never changed in place, so undoing is going back to an earlier one.

export class History {
  #past = [];
  #future = [];

  constructor(draft) {
    this.draft = draft;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  go(draft) {
    this.#past.push(this.draft);
    this.#future = [];
    this.draft = draft;
  }

  undo() {
    this.#move(this.#past, this.#future);
  }

  redo() {
    this.#move(this.#future, this.#past);
  }

  #move(from, to) {
    if (from.length === 0) return;
    to.push(this.draft);
    this.draft = from.pop();
  }
}

export const columnOf = (draft, name) => draft.columns.find((column) => column.name === name);

/** With fields of a column changed. It is taken into work if it was not. */
export function withColumn(draft, name, fields = {}) {
  const columns = columnOf(draft, name)
    ? draft.columns
    : [...draft.columns, { name, rule: "", typed: [] }];
  return { ...draft, columns: columns.map((c) => (c.name === name ? { ...c, ...fields } : c)) };
}

export const withoutColumn = (draft, name) => ({
  ...draft,
  columns: draft.columns.filter((column) => column.name !== name),
});

/** Each cell is [row, value, check]. A value of null takes back what was typed there. */
export function withCells(draft, name, cells) {
  const rows = new Set(cells.map(([row]) => row));
  const kept = (columnOf(draft, name)?.typed ?? []).filter(([row]) => !rows.has(row));
  return withColumn(draft, name, { typed: [...kept, ...cells.filter((cell) => cell[1] !== null)] });
}

const indexes = new WeakMap();

/** Undefined unless something was typed into the row as it is now. */
export function typedIn(column, row) {
  if (!indexes.has(column.typed)) {
    indexes.set(column.typed, new Map(column.typed.map(([at, value, check]) => [`${at} ${check}`, value])));
  }
  return indexes.get(column.typed).get(`${row.row} ${row.check}`);
}
