// The pair as a grid: sentence 1's chunks down the side, and sentence 2's along the top.
// Only the cells that have a link are elements, since a long pair has thousands of others.

import { linksChunks, scheme } from "../state/labels.js";
import { SIDES, chunksIn, chunksOf, isAligned } from "../state/work.js";
import { drawChunk, sentenceAttributes } from "./chunks.js";
import { button, el, fill } from "./dom.js";
import { describe, linkClasses } from "./links.js";

const SHORT_NAME = 4;

function drawCells(view, link) {
  const classes = linkClasses(view, link);
  const marks = [link.score, ...link.modifiers.map((each) => each[0]), classes.includes("doubtful") ? "?" : null];
  const name = link.type !== scheme.default && [...link.type].slice(0, linksChunks() ? SHORT_NAME : 1).join("");
  const title = describe(view.tokens, link);
  const attributes = { class: ["link", ...classes], title, "aria-label": title, tabindex: -1 };
  return chunksIn(view.work, link, 0).flatMap((row) =>
    chunksIn(view.work, link, 1).map((column) => {
      const cell = button(
        `cell ${row.index} ${column.index}`,
        attributes,
        name,
        linksChunks() && el("br"),
        marks.join(" ").trim(),
      );
      cell.style.gridArea = `${row.index + 1} / ${column.index + 1}`;
      return cell;
    }),
  );
}

export function drawMatrix(board, view) {
  const [rows, columns] = SIDES.map((side) => {
    const chunks = chunksOf(view.work, side).map((chunk) => drawChunk(view, chunk));
    return el("div", { ...sentenceAttributes(view.tokens, side), dir: null }, chunks);
  });
  const cells = view.work.links.filter(isAligned).flatMap((link) => drawCells(view, link));
  const field = el(
    "div",
    { class: "field", role: "group", "aria-label": "Links, with sentence 1 in the rows" },
    el("div", { class: "hovered" }),
    cells,
  );
  field.style.setProperty("--rows", rows.children.length);
  field.style.setProperty("--columns", columns.children.length);
  field.addEventListener("pointermove", (event) => {
    field.firstChild.style.gridArea = cellAt(event)
      .map((index) => index + 1)
      .join(" / ");
  });
  board.className = `board matrix of-${scheme.links}`;
  fill(board, el("div", { class: "corner" }), columns, rows, field);
}

/** The row and column under the pointer, if it is over the grid. */
export function cellAt({ target, clientX, clientY }) {
  const field = target.closest(".field");
  if (!field) return null;
  const { left, top, width, height } = field.getBoundingClientRect();
  const index = (share, name) => {
    const count = field.style.getPropertyValue(name);
    return Math.max(0, Math.min(Math.floor(share * count), count - 1));
  };
  return [index((clientY - top) / height, "--rows"), index((clientX - left) / width, "--columns")];
}
