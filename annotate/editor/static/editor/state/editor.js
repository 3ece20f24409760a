// The editor's state, and what each action makes of it. An action is a name and its arguments: "label SPE1 4".
//
// `focus` is the link that labels apply to. `anchor` is the chunk picked last, which waits for a partner.
// `mode` says what picking a chunk does: "link", "group" (join or leave the focused link), "share" (link, and
// stay in other links too) or "chunks" (only select, while boundaries are edited).

import { byDoubt, loadAdvice, scoreFor } from "./suggestion.js";
import { merge, split } from "./chunks.js";
import { TYPES, allows } from "./labels.js";
import { addChunk, connect, dropChunk, put, release, remove, toggleModifier, unaligned } from "./links.js";
import { STARTS, chunksIn, countChunks, isAligned, linksOn, loadWork, meaningOf, sameChunk, tokensOf } from "./work.js";

export function begin({ pair, suggestion = null, ...alignment }) {
  const work = loadWork(alignment);
  const suggested = loadAdvice(suggestion);
  const focus = byDoubt(suggested, work.links)[0] ?? null;
  const tokens = tokensOf(pair);
  const idle = { anchor: null, cursor: null, mode: "link", menu: false, hint: "" };
  const state = { tokens, suggested, work, focus, past: [], future: [], ...idle };
  const uncut = work.links.length === 0 && !suggestion && STARTS.every((starts) => work[starts].length === 1);
  return uncut && alignment.revision === 0 ? setMode(state, "chunks") : state;
}

export function parse(action) {
  return action.split(" ").map((part) => (/^-?\d+$/.test(part) ? Number(part) : part));
}

export const isEdit = (action) => Object.hasOwn(ACTIONS, parse(action)[0]);

export function act(state, action) {
  const [name, ...given] = parse(action);
  const cursor = ["move", "pick", "group"].includes(name) ? state.cursor : null;
  return ACTIONS[name]({ ...state, cursor, hint: "", menu: false }, ...given);
}

/** Make a change that can be undone. */
export function change(state, { work, focus = null }) {
  const settled = { ...state, anchor: null, cursor: null, mode: state.mode === "share" ? "link" : state.mode };
  if (work === state.work) return { ...settled, focus };
  return { ...settled, work, focus, past: [...state.past, { work: state.work, focus: state.focus }], future: [] };
}

const refuse = (state, hint) => ({ ...state, hint });
const NO_LINK = "Select a link first, or make one from a chunk of each sentence.";

function select(state, chunk) {
  const links = linksOn(state.work, state.tokens, chunk);
  const turn = sameChunk(state.anchor, chunk) ? links.indexOf(state.focus) + 1 : 0;
  return { ...state, anchor: chunk, cursor: null, focus: links[turn % links.length] ?? null };
}

function pick(state, side, index) {
  const { work, tokens, anchor, focus, mode } = state;
  const chunk = { side, index };
  if (mode === "group") return group(state, side, index);
  if (mode === "chunks" || !anchor || anchor.side === side) return select(state, chunk);
  if (mode === "share") return change(state, connect(work, tokens, anchor, chunk));
  const links = linksOn(work, tokens, chunk).filter(isAligned);
  if (links.includes(focus)) return { ...state, anchor: null };
  if (focus && isAligned(focus) && links.length === 0) return change(state, addChunk(work, tokens, focus, chunk));
  const freed = release(release(work, tokens, anchor), tokens, chunk);
  const hint = freed === work ? "" : "These chunks have left the links that they were in. Undo puts them back.";
  return { ...change(state, connect(freed, tokens, anchor, chunk)), hint };
}

function group(state, side, index) {
  const { work, tokens, anchor, focus } = state;
  const chunk = { side, index };
  if (focus && isAligned(focus)) {
    const toggle = linksOn(work, tokens, chunk).includes(focus) ? dropChunk : addChunk;
    return change(state, toggle(work, tokens, focus, chunk));
  }
  return anchor && anchor.side !== side ? change(state, connect(work, tokens, anchor, chunk)) : select(state, chunk);
}

/** A click in the matrix selects the cell's link, or makes one and leaves the chunks' other links alone. */
function cell(state, row, column) {
  const { work, tokens } = state;
  const [one, other] = [
    { side: 0, index: row },
    { side: 1, index: column },
  ];
  const [ofOne, ofOther] = [one, other].map((chunk) => linksOn(work, tokens, chunk).filter(isAligned));
  const shared = ofOne.find((link) => ofOther.includes(link));
  if (shared) return { ...state, focus: shared, anchor: null };
  if (ofOne.includes(state.focus) && state.mode === "group") return group(state, 1, column);
  if (ofOther.includes(state.focus) && state.mode === "group") return group(state, 0, row);
  return change(state, connect(work, tokens, one, other));
}

function label(state, type, score) {
  const { work, tokens, focus } = state;
  if (!focus || !isAligned(focus)) return refuse(state, NO_LINK);
  if (!(type in TYPES)) return refuse(state, "Choose a type first.");
  if (!allows(type, score)) return refuse(state, `${type} always scores 5. Choose another type first.`);
  const result = put(work, tokens, focus, { ...focus, type, score });
  const same = meaningOf(result.focus) === meaningOf(focus);
  return { ...change(state, same ? { work, focus } : result), mode: "link" };
}

function setType(state, type) {
  const score = state.focus && scoreFor(state.suggested, state.focus, type);
  return label(state, type, allows(type, score) ? score : TYPES[type].scores.at(-1));
}

function modify(state, modifier) {
  const { work, tokens, anchor } = state;
  const link = state.focus ?? (anchor && unaligned(work, tokens, anchor));
  if (!link) return refuse(state, "Select a link or a chunk first.");
  return change(state, toggleModifier(work, tokens, link, modifier));
}

function removeLink(state) {
  if (!state.focus) return refuse(state, NO_LINK);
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
  return anchor ?? first ?? { side: 0, index: 0 };
}

/** Arrows move a cursor, which picks nothing, so that chunks beyond the letter keys can be reached. */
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

function travel(state, from, to) {
  if (state[from].length === 0) return refuse(state, `Nothing to ${from === "past" ? "undo" : "redo"}.`);
  const left = { work: state.work, focus: state.focus };
  const arrived = { ...state, ...state[from].at(-1), anchor: null };
  return { ...arrived, [from]: state[from].slice(0, -1), [to]: [...state[to], left] };
}

const ACTIONS = {
  pick,
  group,
  cell,
  label,
  type: setType,
  score: (state, score) => label(state, score === 5 ? "EQUI" : state.focus?.type, score),
  modify,
  remove: removeLink,
  focus: (state, index) => ({ ...state, anchor: null, focus: state.work.links[index] }),
  next: nextLink,
  move,
  boundary,
  merge: mergeWithNext,
  mode: setMode,
  menu: (state) => ({ ...state, menu: true }),
  close: (state) => state,
  escape: (state) => ({ ...state, anchor: null, mode: "link" }),
  undo: (state) => travel(state, "past", "future"),
  redo: (state) => travel(state, "future", "past"),
};
