// Making elements. Text is only ever appended as text.

const SVG_TAGS = new Set(["svg", "path"]);

/** Attributes that are false, null or undefined are left out, and so are such children and classes. */
export function el(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    element.setAttribute(name, Array.isArray(value) ? value.filter(Boolean).join(" ") : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** `fill`, unless nothing would change: a retry must not pull a button from under the pointer. */
export function refill(element, ...children) {
  const fresh = el("div", {}, children);
  if (fresh.innerHTML !== element.innerHTML) fill(element, [...fresh.childNodes]);
}

export const byId = (id) => document.getElementById(id);

const KEY_SIGNS = { Backspace: "⌫", Escape: "Esc" };

export const kbd = (key) => key && el("kbd", {}, KEY_SIGNS[key] ?? key);

/** A button for an action of the editor or of its page. */
export function button(action, attributes, ...children) {
  return el("button", { type: "button", "data-do": action, ...attributes }, ...children);
}

export const notice = (tone, ...children) => el("div", { class: ["notice row", tone] }, ...children);
export const percent = (share) => `${Math.round(share * 100)}%`;
export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
