// The file's other columns, such as a question or the paragraph that a sentence is from.

import { byId, el, refill } from "./dom.js";

const LONG = 200;

const entry = ({ name, text }) =>
  el(
    "div",
    { class: text.length > LONG && "long" },
    el("dt", {}, el("bdi", {}, name)),
    el("dd", { class: "plain-text", dir: "auto" }, text),
  );

let drawn = null;

/** `hidden` ones, which only a manager is sent, stay folded away. */
export function drawColumns(pair, hidden = []) {
  const shown = pair?.columns ?? [];
  byId("columns").hidden = shown.length + hidden.length === 0;
  if (pair?.id === drawn) return;
  drawn = pair?.id;
  const list = (columns) => columns.length > 0 && el("dl", {}, columns.map(entry));
  const folded = el("details", {}, el("summary", {}, "Columns that only managers see"), list(hidden));
  refill(byId("columns"), list(shown), hidden.length > 0 && folded);
  byId("columns").scrollTop = 0;
}
