// Building blocks. Text only ever enters the page as text nodes, so none of it can act as markup.

const report = JSON.parse(document.getElementById("data").textContent);

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat());
  return node;
}

const note = (text) => element("span", { className: "note" }, text);
const textCell = (...content) => element("td", {}, ...content);
const numberCell = (...content) => element("td", { className: "number" }, ...content);

/** The first `textColumns` columns hold text, and the others numbers. */
function table(heads, rows, textColumns = 1) {
  const head = (text, column) =>
    element("th", { className: column < textColumns ? "" : "number" }, text);
  const body = rows.map((cells) => element("tr", {}, cells));
  return element(
    "div",
    { className: "scroll" },
    element(
      "table",
      {},
      element("thead", {}, element("tr", {}, heads.map(head))),
      element("tbody", {}, body),
    ),
  );
}

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;
const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 }).format;
const duration = (seconds) =>
  seconds < 1 ? `${threeDigits(1000 * seconds)} ms` : `${threeDigits(seconds)} s`;
const orDash = (value, format) => (value === null ? "–" : format(value));

/** The words that stand in every one of the texts. */
function sharedWords(texts) {
  const [first = [], ...others] = texts.map((text) => text.split(" "));
  return first.filter((word) => others.every((words) => words.includes(word)));
}

/** A cell that is the darker the larger the share. */
function shadedCell(share, text) {
  const cell = numberCell(text);
  cell.style.background = `hsl(205 70% ${97 - 62 * share}%)`;
  if (share > 0.7) cell.style.color = "white";
  return cell;
}
