// Text only ever enters the page as text nodes and properties, never as markup.

export const byId = (id) => document.getElementById(id);

/** Names with a hyphen, and `role`, are attributes; the others are properties. */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

export const button = (label, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, label);

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const onOneLine = (text) => text.replace(/\r?\n/g, " ↵ ");

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[")?]$/.test(text) ? "" : ".");

/** A line above the table, with a button if an action is given. No text takes it away. */
export function banner(text, label, action) {
  byId("banner").hidden = !text;
  byId("banner").replaceChildren(
    element("span", {}, text),
    label ? button(label, action) : button("Dismiss", () => banner("")),
  );
}
