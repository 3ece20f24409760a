// The two sentences, with their links in a band between them where there is no text to cover.

import { linksChunks, linksRuns, linksWords, scheme } from "../state/labels.js";
import { SIDES, chunksIn, chunksOf, countChunks, isAligned } from "../state/work.js";
import { drawChunk, sentenceAttributes } from "./chunks.js";
import { el, fill } from "./dom.js";
import { curve, spread } from "./geometry.js";
import { drawLabel, linkClasses } from "./links.js";
import { drawText } from "./text.js";

const ROWS = ["rows large", "rows medium", "rows medium wrapped", "rows wrapped"];
const WORD_ROWS = ["rows medium close", "rows close", "rows close fine"];
/** In chunks of one sentence. Past these, nothing is gained by trying. */
const MOST_IN_A_ROW = 11;
const MOST_WORDS_IN_A_ROW = 24;
const MOST_IN_A_COLUMN = 19;
const NARROWEST_COLUMNS = 480;
const LABEL_GAP = 5;

/** The first of these in which both sentences fit is used, and if none is they are set as running text. */
function layoutsFor(board, { work }) {
  const count = Math.max(...SIDES.map((side) => countChunks(work, side)));
  if (!linksChunks()) return linksRuns() || count > MOST_WORDS_IN_A_ROW ? [] : WORD_ROWS;
  const columns = count <= MOST_IN_A_COLUMN && (board.clientWidth >= NARROWEST_COLUMNS || board.matches(".columns"));
  return [...(count <= MOST_IN_A_ROW ? ROWS : []), ...(columns ? ["columns"] : [])];
}

export function drawBoard(board, view) {
  const layouts = layoutsFor(board, view);
  if (layouts.length === 0) return drawText(board, view);
  const links = view.work.links.filter(isAligned);
  const chunks = SIDES.map((side) => chunksOf(view.work, side).map((chunk) => drawChunk(view, chunk)));
  const sentences = SIDES.map((side) => el("div", sentenceAttributes(view.tokens, side), chunks[side]));
  // Nearly all links between words have one label, which their lines say well enough.
  const named = links.filter((link) => !linksWords() || link.type !== scheme.default || link.modifiers.length > 0);
  const labels = named.map((link) => drawLabel(view, link));
  const band = el("div", { class: "band" }, el("svg", { "aria-hidden": "true" }), labels);
  fill(board, sentences[0], band, sentences[1]);
  const fits = (layout) => {
    board.className = `board ${layout}`;
    if (layout === "columns") return true;
    const labelsFit = labels.reduce((sum, label) => sum + label.offsetWidth + LABEL_GAP, 0) <= board.clientWidth;
    return labelsFit && sentences.every((sentence) => sentence.scrollWidth <= sentence.clientWidth);
  };
  if (!layouts.some(fits)) return drawText(board, view);
  drawLines(band, view, { links, named, labels, chunks, upright: board.classList.contains("columns") });
}

function drawLines(band, view, { links, named, labels, chunks, upright }) {
  const extent = (box) => (upright ? [box.height, box.width] : [box.width, box.height]);
  const sizes = labels.map((label) => extent(label.getBoundingClientRect()));
  if (upright) band.style.minHeight = `${sizes.reduce((sum, [size]) => sum + size + LABEL_GAP, 0)}px`;
  const frame = band.getBoundingClientRect();
  const [length, depth] = extent(frame);
  const centre = ({ side, index }) => {
    const box = chunks[side][index].getBoundingClientRect();
    return upright ? box.top + box.height / 2 - frame.top : box.left + box.width / 2 - frame.left;
  };
  const ends = new Map(links.map((link) => [link, SIDES.map((side) => chunksIn(view.work, link, side).map(centre))]));
  const mean = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;
  const wanted = named.map((link, at) => ({ wanted: mean(ends.get(link).map(mean)), size: sizes[at][0] }));
  const places = spread(wanted, length, LABEL_GAP);
  labels.forEach((label, at) => (label.style[upright ? "top" : "left"] = `${places[at]}px`));

  const path = (link) => {
    const [at, end] = [named.indexOf(link), ends.get(link)];
    if (at < 0) return curve([end[0][0], 0], [end[1][0], depth], upright);
    const edges = [(depth - sizes[at][1]) / 2, (depth + sizes[at][1]) / 2];
    return SIDES.flatMap((side) =>
      end[side].map((from) => curve([from, side * depth], [places[at], edges[side]], upright)),
    ).join("");
  };
  fill(
    band.firstChild,
    links.map((link) => el("path", { class: linkClasses(view, link), d: path(link) })),
  );
}
