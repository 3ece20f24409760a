// An annotation's thread of comments.

import { el, when } from "./dom.js";

const OCCASIONS = { skip: " skipped it", sent_back: " sent it back" };

export function drawComments(comments) {
  const item = ({ author, text, occasion, created }) =>
    el(
      "li",
      {},
      el("span", { class: "muted small" }, `${author}${OCCASIONS[occasion] ?? ""} · ${when(created)}`),
      el("p", { class: "plain-text", dir: "auto" }, text),
    );
  return comments.length > 0 && el("ul", { class: "thread" }, comments.map(item));
}
