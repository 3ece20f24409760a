// What picking a chunk, or a run of chunks, makes of the editor's state.

import { change } from "./history.js";
import { linksRuns, linksWords, unit } from "./labels.js";
import { addChunk, connect, dropChunk, release, toggleBetween, toggleWords } from "./links.js";
import { byDoubt } from "./suggestion.js";
import { ENDS, isAligned, isLink, linksOn, range, runOf, sameChunk } from "./work.js";

const isRun = (chunk) => "last" in chunk;
const linked = ({ work, tokens }, chunk) => linksOn(work, tokens, chunk).filter(isAligned);
const isFree = ({ work, tokens }, chunk) => !linksOn(work, tokens, chunk).some(isLink);

/** A chunk brings its link into focus, the most doubtful first, and its next one each time that it is picked again. */
export function select(state, chunk) {
  const links = isRun(chunk) ? [] : byDoubt(state.suggested, linksOn(state.work, state.tokens, chunk));
  const turn = sameChunk(state.anchor, chunk) ? links.indexOf(state.focus) + 1 : 0;
  return { ...state, anchor: chunk, cursor: null, focus: links[turn % links.length] ?? null };
}

/** After words were unlinked, the focus goes where it does after Remove. */
const toggled = (state, { work, focus }) =>
  change(state, { work, focus: focus ?? byDoubt(state.suggested, work.links)[0] });

/** A word of an insertion or a deletion stands for all of it, so that two picks make the two a substitution. */
function widened({ work, tokens }, chunk) {
  const [link] = linksRuns() && !isRun(chunk) ? linksOn(work, tokens, chunk) : [];
  const end = link && !isAligned(link) && link[ENDS[chunk.side]];
  return end ? runOf(chunk.side, end[0], end.at(-1)) : chunk;
}

export function pick(state, side, from, to = from, { clicked = false } = {}) {
  const { work, tokens, anchor, mode } = state;
  const chunk = runOf(side, from, to);
  if (mode === "group") return group(state, side, from, to);
  if (mode === "chunks" || !anchor || anchor.side === side) return select(state, chunk);
  if (linksWords()) return toggled(state, toggleBetween(work, tokens, anchor, chunk));
  if (mode === "share") return change(state, connect(work, tokens, anchor, chunk));
  return partner(state, widened(state, anchor), widened(state, chunk), clicked);
}

/**
 * A free chunk joins the link of the one that was picked before it, and otherwise the two make a link alone.
 * If they were `clicked`, their order makes no difference.
 */
function partner(state, anchor, chunk, clicked) {
  const { work, tokens, focus } = state;
  const [ofAnchor, ofChunk] = [linked(state, anchor), linked(state, chunk)];
  if (ofChunk.includes(focus) && !isRun(anchor) && !isRun(chunk)) return { ...state, anchor: null };
  if (ofAnchor.includes(focus) && ofChunk.length === 0) return change(state, addChunk(work, tokens, focus, chunk));
  if (clicked && ofAnchor.length === 0 && ofChunk.length === 1)
    return change(state, addChunk(work, tokens, ofChunk[0], anchor));
  const shared = ofAnchor.find((link) => ofChunk.includes(link));
  const freed = release(release(work, tokens, anchor), tokens, chunk);
  const left = [...ofAnchor, ...ofChunk].some((link) => link !== shared);
  const hint = left ? `These ${unit()}s have left the links that they were in. Undo puts them back.` : "";
  return { ...change(state, connect(freed, tokens, anchor, chunk, shared)), hint };
}

/** With the mouse, free chunks that stand side by side are selected together. */
export function click(state, side, index) {
  const { anchor, mode } = state;
  const [first, last] = [anchor?.index, anchor?.last ?? anchor?.index];
  const beside = mode === "link" && anchor?.side === side && (index === first - 1 || index === last + 1);
  if (!beside || !isFree(state, anchor) || !isFree(state, { side, index }))
    return pick(state, side, index, index, { clicked: true });
  return select(state, runOf(side, Math.min(first, index), Math.max(last, index)));
}

/** A drag from one sentence to the other picks both of its ends. */
export const drag = (state, side, from, to) => pick(select(state, { side, index: from }), 1 - side, to);

/** Add the chunk to the focused link or drop it. With no link in focus, select the run from the anchor to it. */
export function group(state, side, from, to = from) {
  const { work, tokens, anchor, focus } = state;
  const chunk = runOf(side, from, to);
  if (focus && isAligned(focus) && linksWords()) {
    const fellows = linksOn(work, tokens, { side, index: focus[ENDS[side]][0] }).flatMap(
      (link) => link[ENDS[1 - side]],
    );
    const words = range(chunk.index, (chunk.last ?? chunk.index) + 1);
    return toggled(state, toggleWords(work, tokens, side === 0 ? [words, fellows] : [fellows, words]));
  }
  if (isLink(focus) && !linksWords()) {
    const toggle = linksOn(work, tokens, chunk).includes(focus) ? dropChunk : addChunk;
    return change(state, toggle(work, tokens, focus, chunk));
  }
  if (!anchor || state.mode === "chunks") return select(state, chunk);
  if (anchor.side === side) return select(state, runOf(side, anchor.index, to));
  return change(state, (linksWords() ? toggleBetween : connect)(work, tokens, anchor, chunk));
}

/** A click in the matrix selects the cell's link, or makes one and leaves the chunks' other links alone. */
export function cell(state, row, column) {
  const { work, tokens, focus, mode } = state;
  const [one, other] = [runOf(0, row, row), runOf(1, column, column)];
  if (linksWords()) return toggled(state, toggleBetween(work, tokens, one, other));
  const [ofOne, ofOther] = [linked(state, one), linked(state, other)];
  const shared = ofOne.find((link) => ofOther.includes(link));
  if (shared) return { ...state, focus: shared, anchor: null };
  if (ofOne.includes(focus) && mode === "group") return group(state, 1, column);
  if (ofOther.includes(focus) && mode === "group") return group(state, 0, row);
  return change(state, connect(work, tokens, one, other));
}
