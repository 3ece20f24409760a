// Reading work: `{chunks1, chunks2, links}` as the API has it. A side is 0 for sentence 1 and 1 for sentence 2,
// `tokens` holds both sentences' tokens, and a chunk is `{side, index}`. With `last`, it stands for a run of chunks.

import { NOALI, UNLABELLED, admits, labelNamed } from "./labels.js";

export const SIDES = [0, 1];
export const ENDS = ["source", "target"];
export const STARTS = ["chunks1", "chunks2"];

/** A function of one value that never changes, which is worked out once for each. */
export function remembering(work) {
  const known = new WeakMap();
  return (value) => (known.has(value) ? known : known.set(value, work(value))).get(value);
}

export const ascending = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
export const range = (start, end) => Array.from({ length: end - start }, (_, offset) => start + offset);
export const overlap = (some, others) => some.some((token) => others.includes(token));

export const isAligned = (link) => link.source.length > 0 && link.target.length > 0;
export const touches = (link, other) => overlap(link.source, other.source) || overlap(link.target, other.target);
export const sidesOf = (link) => `${link.source}/${link.target}`;
export const meaningOf = remembering((link) => JSON.stringify([sidesOf(link), link.type, link.score, link.modifiers]));

/** Whether it is a link in its own right, and not just a note on a chunk that is left over. */
export function isLink(link) {
  const label = link && labelNamed(link.type);
  return Boolean(link) && (isAligned(link) || link.type === UNLABELLED || (Boolean(label) && admits(label, link)));
}

export const tokensOf = (pair) => [pair.tokens1, pair.tokens2];
export const countChunks = (work, side) => work[STARTS[side]].length;
export const chunksOf = (work, side) => work[STARTS[side]].map((_, index) => ({ side, index }));
export const sameChunk = (one, other) => one?.side === other.side && one.index === other.index;
export const within = (run, { side, index }) =>
  run?.side === side && run.index <= index && index <= (run.last ?? run.index);

/** The chunks from one to another of the same sentence, in either order. */
export function runOf(side, from, to) {
  return from === to ? { side, index: from } : { side, index: Math.min(from, to), last: Math.max(from, to) };
}

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/** A sentence's direction is that of most of its words, since its first may be a name or an address. */
export const directionOf = remembering((sentence) => {
  const words = sentence.filter((token) => /\p{L}/u.test(token));
  return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length >= Math.max(words.length, 1) ? "rtl" : "ltr";
});

export function tokensIn(work, tokens, { side, index, last = index }) {
  const starts = work[STARTS[side]];
  return range(starts[index], starts[last + 1] ?? tokens[side].length);
}

/** The chunks on one side of a link. An imported link may hold only a part of one. */
export function chunksIn(work, link, side) {
  const starts = work[STARTS[side]];
  const indices = link[ENDS[side]].map((token) => starts.findLastIndex((start) => start <= token));
  return ascending(indices).map((index) => ({ side, index }));
}

export function linksOn(work, tokens, chunk) {
  const inside = tokensIn(work, tokens, chunk);
  return work.links.filter((link) => overlap(link[ENDS[chunk.side]], inside));
}

/** The words of some tokens, with an ellipsis wherever they are not adjacent. */
export function wordsOf(sentence, indices) {
  return indices.map((token, at) => (at && indices[at - 1] < token - 1 ? "… " : "") + sentence[token]).join(" ");
}

export function plainLink({ source, target, type: name, score = null, modifiers = [] }) {
  const type = labelNamed(name)?.name ?? name;
  const link = { source: ascending(source), target: ascending(target), type, score, modifiers: modifiers.toSorted() };
  return isAligned(link) ? link : { ...link, score: score || null };
}

/** A chunk in no link is NOALI already, so a NOALI link is worth keeping only if it says more. */
export const saysSomething = (link) =>
  isAligned(link) || link.type !== NOALI || link.modifiers.length > 0 || link.score !== null;

export function loadWork({ chunks1, chunks2, links }) {
  return { chunks1, chunks2, links: links.map(plainLink).filter(saysSomething) };
}

const placeOf = ({ source, target }) => source[0] ?? target[0];
export const inReadingOrder = (links) =>
  links.toSorted((a, b) => placeOf(a) - placeOf(b) || (a.target[0] ?? -1) - (b.target[0] ?? -1));

/** The boundaries without which some link would hold only a part of a chunk. */
export function neededStarts(links, side, length) {
  const edges = links.flatMap((link) => {
    const end = link[ENDS[side]];
    return end.flatMap((token) => [token, token + 1].filter((at) => end.includes(at) !== end.includes(at - 1)));
  });
  return ascending(edges.filter((token) => token < length));
}
