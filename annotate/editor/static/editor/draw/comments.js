// An annotation's thread of comments.

import { el, when } from "./dom.js";

export function drawComments(comments) {
  const item = ({ author, text, created }) =>
    el(
      "li",
      {},
      el("span", { class: "muted small" }, `${author} · ${when(created)}`),
      el("p", { class: "plain-text" }, text),
    );
  return comments.length > 0 && el("ul", { class: "thread" }, comments.map(item));
}
