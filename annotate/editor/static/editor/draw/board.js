// The two sentences, with their links in a band between them where there is no text to cover.

import { isDoubtful } from "../state/suggestion.js";
import { labelOf } from "../state/labels.js";
import { SIDES, chunksIn, chunksOf, countChunks, isAligned, wordsOf } from "../state/work.js";
import { drawChunk, isEditable } from "./chunks.js";
import { button, el, fill } from "./dom.js";
import { curve, spread } from "./geometry.js";

// The first of these in which both sentences fit is used. Columns always do.
const LAYOUTS = ["rows large", "rows medium", "rows medium wrapped", "rows wrapped", "columns"];
const MOST_IN_A_ROW = 11;
const LABEL_GAP = 5;

export function describe(tokens, link) {
  const ends = [link.source, link.target].map((end, side) => wordsOf(tokens[side], end) || "nothing");
  return `${ends.join(" ↔ ")}: ${labelOf(link)}`;
}

export function linkClasses(view, link) {
  const doubtful = view.suggested && isDoubtful(view.suggested, link);
  const marking = view.marked && (view.marked.includes(link) ? "differs" : "agreed");
  return [link.type, link === view.focus && "focused", doubtful && "doubtful", marking];
}

function drawLabel(view, link) {
  const classes = linkClasses(view, link);
  const sign = (classes.includes("doubtful") && "?") || (classes.includes("differs") && "≠");
  const content = [sign && el("span", { class: "sign" }, sign), labelOf(link)];
  const attributes = { class: ["link", ...classes], title: describe(view.tokens, link) };
  if (!isEditable(view)) return el("span", attributes, content);
  const spoken = {
    "aria-label": attributes.title + (sign === "?" ? ", doubtful" : ""),
    "aria-pressed": `${link === view.focus}`,
  };
  return button(`focus ${view.work.links.indexOf(link)}`, { ...attributes, ...spoken }, content);
}

function fit(board, view, sentences, labels) {
  const crowded = SIDES.some((side) => countChunks(view.work, side) > MOST_IN_A_ROW);
  for (const layout of crowded ? ["columns"] : LAYOUTS) {
    board.className = `board ${layout}`;
    const labelsFit = labels.reduce((sum, label) => sum + label.offsetWidth + LABEL_GAP, 0) <= board.clientWidth;
    if (labelsFit && sentences.every((sentence) => sentence.scrollWidth <= sentence.clientWidth)) return;
  }
}

export function drawBoard(board, view) {
  const links = view.work.links.filter(isAligned);
  const chunks = SIDES.map((side) => chunksOf(view.work, side).map((chunk) => drawChunk(view, chunk)));
  const sentences = SIDES.map((side) =>
    el(
      "div",
      { class: `sentence sentence-${side + 1}`, role: "group", "aria-label": `Sentence ${side + 1}` },
      chunks[side],
    ),
  );
  const labels = links.map((link) => drawLabel(view, link));
  const lines = el("svg", { "aria-hidden": "true" });
  const band = el("div", { class: "band" }, lines, labels);
  fill(board, sentences[0], band, sentences[1]);
  fit(board, view, sentences, labels);

  const upright = board.classList.contains("columns");
  const extent = (box) => (upright ? [box.height, box.width] : [box.width, box.height]);
  const sizes = labels.map((label) => extent(label.getBoundingClientRect()));
  if (upright) band.style.minHeight = `${sizes.reduce((sum, [size]) => sum + size + LABEL_GAP, 0)}px`;
  const frame = band.getBoundingClientRect();
  const [length, depth] = extent(frame);
  const centre = ({ side, index }) => {
    const box = chunks[side][index].getBoundingClientRect();
    return upright ? box.top + box.height / 2 - frame.top : box.left + box.width / 2 - frame.left;
  };
  const ends = links.map((link) => SIDES.map((side) => chunksIn(view.work, link, side).map(centre)));
  const mean = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;
  const places = spread(
    ends.map((end, at) => ({ wanted: mean(end.map(mean)), size: sizes[at][0] })),
    length,
    LABEL_GAP,
  );

  const paths = links.map((link, at) => {
    labels[at].style[upright ? "top" : "left"] = `${places[at]}px`;
    const edges = [(depth - sizes[at][1]) / 2, (depth + sizes[at][1]) / 2];
    const curves = SIDES.flatMap((side) =>
      ends[at][side].map((end) => curve([end, side * depth], [places[at], edges[side]], upright)),
    );
    return el("path", { class: linkClasses(view, link), d: curves.join("") });
  });
  fill(lines, paths);
}
