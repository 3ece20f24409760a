// The editor's state, and what each action makes of it. An action is a name and its arguments: "label SPE1 4".
//
// `focus` is the link that labels apply to. `anchor` is the chunk or run picked last, which waits for a partner.
// `mode` says what picking a chunk does: "link", "group" (join or leave the focused link), "share" (link, and
// stay in other links too) or "chunks" (only select, while boundaries are edited). `prefix` is the first of a
// chunk's two keys, while the second is awaited.

import { merge, split } from "./chunks.js";
import { change, refuse, travel } from "./history.js";
import { admits, allows, labelNamed, labels, linksChunks, linksWords, scheme, unit, usualScore } from "./labels.js";
import { put, release, remove, toggleModifier, unaligned } from "./links.js";
import { cell, click, drag, group, pick, select } from "./picking.js";
import { byDoubt, loadAdvice, scoreFor } from "./suggestion.js";
import { ENDS, STARTS, chunksIn, countChunks, inReadingOrder, isLink, loadWork, meaningOf, tokensOf } from "./work.js";

export function begin({ pair, suggestion = null, ...alignment }) {
  const work = loadWork(alignment);
  const suggested = loadAdvice(suggestion);
  const focus = byDoubt(suggested, work.links)[0] ?? null;
  const tokens = tokensOf(pair);
  const idle = { anchor: null, cursor: null, prefix: null, mode: "link", menu: false, unfolded: false, hint: "" };
  const state = { tokens, suggested, work, focus, past: [], future: [], ...idle };
  const uncut = work.links.length === 0 && !suggestion && STARTS.every((starts) => work[starts].length === 1);
  return uncut && alignment.revision === 0 && linksChunks() ? setMode(state, "chunks") : state;
}

export function parse(action) {
  return action.split(" ").map((part) => (/^-?\d+$/.test(part) ? Number(part) : decodeURIComponent(part)));
}

export const isEdit = (action) => Object.hasOwn(ACTIONS, parse(action)[0]);

/** Whether the scheme has any use for an action. */
export const applies = (action) => linksChunks() || !["mode chunks", "mode share", "merge"].includes(action);

export function act(state, action) {
  const [name, ...given] = parse(action);
  const cursor = ["move", "pick", "group", "prefix"].includes(name) ? state.cursor : null;
  return ACTIONS[name]({ ...state, cursor, prefix: null, hint: "", menu: false }, ...given);
}

const noLink = (state) => refuse(state, `Select a link first, or make one from a ${unit()} of each sentence.`);

/** What a label would go on: the focused link or else, where a label can mark one side, the selected words. */
export function toLabel({ work, tokens, focus, anchor }) {
  if (isLink(focus)) return focus;
  const alone = anchor && unaligned(work, tokens, anchor);
  return alone && labels.some((each) => admits(each, alone)) ? alone : null;
}

function label(state, type, score = null) {
  const { work, tokens, focus, anchor } = state;
  const link = toLabel(state);
  if (!link) return noLink(state);
  if (!labelNamed(type)) return refuse(state, "Choose a type first.");
  if (!admits(labelNamed(type), link)) return refuse(state, `${type} cannot go on ${sidesInWords(link)}.`);
  if (!allows(type, score))
    return refuse(state, `${type} ${takes(labelNamed(type).scores)}. Choose another type first.`);
  const fresh = link !== focus;
  const pieces =
    fresh && linksWords() ? ENDS.flatMap((end) => link[end].map((token) => ({ ...link, [end]: [token] }))) : [link];
  const give = (before, piece) => put(before.work, tokens, fresh ? null : piece, { ...piece, type, score });
  const result = pieces.reduce(give, { work: fresh ? release(work, tokens, anchor) : work });
  if (!fresh && meaningOf(result.focus) === meaningOf(focus))
    return { ...change(state, { work, focus }), mode: "link" };
  // Once a link that waited for a label has all that it needs, the next that waits is in focus.
  const waiting = !link.type && labelNamed(type).scores.length < 2 && awaitingLabel(result.work);
  return { ...change(state, { work: result.work, focus: waiting || result.focus }), mode: "link" };
}

const sidesInWords = ({ source, target }) =>
  source.length && target.length ? "a link between the sentences" : `words of sentence ${source.length ? 1 : 2} alone`;
const takes = (scores) =>
  scores.length ? `${scores.length > 1 ? "scores" : "always scores"} ${scores.join(", ")}` : "has no score";

export const awaitingLabel = (work) => inReadingOrder(work.links).find((link) => !link.type);

/** The state that asks for a missing label, if the work cannot be finished without one. */
export function askingForLabel(state) {
  const focus = awaitingLabel(state.work);
  return focus && { ...state, focus, anchor: null, hint: "Give this link a label first, or remove it." };
}

function setType(state, type) {
  const score = isLink(state.focus) ? scoreFor(state.suggested, state.focus, type) : usualScore(type);
  return label(state, type, allows(type, score) ? score : (labelNamed(type).scores.at(-1) ?? null));
}

/** A score that only one label has gives that label too. */
function setScore(state, score) {
  const [only, another] = labels.filter((each) => each.scores.includes(score));
  return label(state, only && !another ? only.name : state.focus?.type, score);
}

function modify(state, modifier) {
  const { work, tokens, anchor } = state;
  const link = state.focus ?? (scheme.noali && anchor && unaligned(work, tokens, anchor));
  if (!link) return refuse(state, scheme.noali ? "Select a link or a chunk first." : "Select a link first.");
  return change(state, toggleModifier(work, tokens, link, modifier));
}

function removeLink(state) {
  if (!state.focus) return noLink(state);
  const { work } = remove(state.work, state.focus);
  return change(state, { work, focus: byDoubt(state.suggested, work.links)[0] });
}

function nextLink(state, step) {
  const links = byDoubt(state.suggested, state.work.links);
  const at = links.indexOf(state.focus);
  return { ...state, anchor: null, focus: links.at(at < 0 ? 0 : (at + step) % links.length) ?? null };
}

/** The chunk that arrows and boundary keys start from. */
export function currentChunk({ work, anchor, focus }) {
  const first = focus && (chunksIn(work, focus, 0)[0] ?? chunksIn(work, focus, 1)[0]);
  return (anchor && { side: anchor.side, index: anchor.index }) ?? first ?? { side: 0, index: 0 };
}

/** Arrows move a cursor, which picks nothing. */
function move(state, across, along) {
  const from = state.cursor ?? currentChunk(state);
  const side = across ? 1 - from.side : from.side;
  return {
    ...state,
    cursor: { side, index: Math.max(0, Math.min(from.index + along, countChunks(state.work, side) - 1)) },
  };
}

function boundary(state, side, token) {
  const { work, tokens } = state;
  if (!(token > 0 && token < tokens[side].length))
    return refuse(state, "There is no chunk to merge with on that side.");
  const changed = work[STARTS[side]].includes(token) ? merge(work, tokens, side, token) : split(work, side, token);
  const index = changed[STARTS[side]].findLastIndex((start) => start <= token);
  return select(change(state, { work: changed }), { side, index });
}

function mergeWithNext(state) {
  const { side, index } = currentChunk(state);
  return boundary(state, side, state.work[STARTS[side]][index + 1]);
}

function setMode(state, mode) {
  const chosen = state.mode === mode ? "link" : mode;
  return { ...state, mode: chosen, anchor: chosen === "chunks" ? currentChunk(state) : null };
}

const ACTIONS = {
  pick,
  click,
  drag,
  group,
  cell,
  label,
  type: setType,
  score: setScore,
  modify,
  remove: removeLink,
  focus: (state, index) => ({ ...state, anchor: null, focus: state.work.links[index] }),
  next: nextLink,
  move,
  boundary,
  merge: mergeWithNext,
  mode: setMode,
  prefix: (state, key, shifted) => ({ ...state, prefix: { key, shifted } }),
  unfold: (state) => ({ ...state, unfolded: !state.unfolded }),
  menu: (state) => ({ ...state, menu: true }),
  close: (state) => state,
  escape: (state) => ({ ...state, anchor: null, mode: "link" }),
  undo: (state) => travel(state, "past", "future"),
  redo: (state) => travel(state, "future", "past"),
};
