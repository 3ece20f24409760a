// One link, as every view of a pair shows it.

import { colourOf, labelOf } from "../state/labels.js";
import { isDoubtful } from "../state/suggestion.js";
import { wordsOf } from "../state/work.js";
import { isEditable } from "./chunks.js";
import { button, el } from "./dom.js";

export function describe(tokens, link) {
  const ends = [link.source, link.target].map((end, side) => wordsOf(tokens[side], end) || "nothing");
  return `${ends.join(" ↔ ")}: ${labelOf(link)}`;
}

export function linkClasses(view, link) {
  const doubtful = view.suggested && isDoubtful(view.suggested, link);
  const marking = view.marked && (view.marked.includes(link) ? "differs" : "agreed");
  return [colourOf(link), link === view.focus && "focused", doubtful && "doubtful", marking];
}

export function drawSign(classes) {
  const sign = (classes.includes("doubtful") && "?") || (classes.includes("differs") && "≠");
  return sign && el("span", { class: "sign" }, sign);
}

/** Its label, which selects it. */
export function drawLabel(view, link) {
  const classes = linkClasses(view, link);
  const content = [drawSign(classes), labelOf(link)];
  const attributes = { class: ["link", ...classes], title: describe(view.tokens, link) };
  if (!isEditable(view)) return el("span", attributes, content);
  const spoken = {
    "aria-label": attributes.title + (classes.includes("doubtful") ? ", doubtful" : ""),
    "aria-pressed": `${link === view.focus}`,
  };
  return button(`focus ${view.work.links.indexOf(link)}`, { ...attributes, ...spoken }, content);
}
