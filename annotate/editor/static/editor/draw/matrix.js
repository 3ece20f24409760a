// The pair as a table: sentence 1's chunks down the side, and sentence 2's along the top.

import { labelOf } from "../state/labels.js";
import { SIDES, chunksOf, isAligned, linksOn, tokensIn, wordsOf } from "../state/work.js";
import { linkClasses } from "./board.js";
import { drawChunk } from "./chunks.js";
import { button, el, fill } from "./dom.js";

export function drawMatrix(board, view) {
  const { work, tokens } = view;
  const [rows, columns] = SIDES.map((side) =>
    chunksOf(work, side).map((chunk) => ({
      chunk,
      links: linksOn(work, tokens, chunk).filter(isAligned),
      words: wordsOf(tokens[side], tokensIn(work, tokens, chunk)),
    })),
  );
  const cell = (row, column) => {
    const link = row.links.find((each) => column.links.includes(each));
    const classes = link ? ["link", ...linkClasses(view, link)] : [];
    const name = `${row.words} ↔ ${column.words}: ${link ? labelOf(link) : "no link"}`;
    const marks = link && [
      link.score,
      ...link.modifiers.map((each) => each[0]),
      classes.includes("doubtful") ? "?" : "",
    ];
    const attributes = { class: classes, title: name, tabindex: -1 };
    const content = link && [link.type, el("br"), marks.join(" ")];
    return el("td", {}, button(`cell ${row.chunk.index} ${column.chunk.index}`, attributes, content));
  };
  const heading = (scope, { chunk }) => el("th", { scope }, drawChunk(view, chunk));
  const head = el(
    "thead",
    {},
    el(
      "tr",
      {},
      el("td"),
      columns.map((column) => heading("col", column)),
    ),
  );
  const body = rows.map((row) =>
    el(
      "tr",
      {},
      heading("row", row),
      columns.map((column) => cell(row, column)),
    ),
  );
  board.className = "board matrix";
  fill(board, el("table", { "aria-label": "Links, with sentence 1 in the rows" }, head, el("tbody", {}, body)));
}
