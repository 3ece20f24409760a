// Reading work: `{chunks1, chunks2, links}` as the API has it. A side is 0 for sentence 1 and 1 for sentence 2,
// `tokens` holds both sentences' tokens, and a chunk is `{side, index}`.

export const SIDES = [0, 1];
export const ENDS = ["source", "target"];
export const STARTS = ["chunks1", "chunks2"];

export const ascending = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
export const range = (start, end) => Array.from({ length: end - start }, (_, offset) => start + offset);
export const overlap = (some, others) => some.some((token) => others.includes(token));

export const isAligned = (link) => link.source.length > 0 && link.target.length > 0;
export const touches = (link, other) => overlap(link.source, other.source) || overlap(link.target, other.target);
export const sidesOf = (link) => `${link.source}/${link.target}`;
export const meaningOf = (link) => `${sidesOf(link)} ${link.type} ${link.score} ${link.modifiers}`;

export const tokensOf = (pair) => [pair.tokens1, pair.tokens2];
export const countChunks = (work, side) => work[STARTS[side]].length;
export const chunksOf = (work, side) => work[STARTS[side]].map((_, index) => ({ side, index }));
export const sameChunk = (one, other) => one?.side === other.side && one.index === other.index;

export function tokensIn(work, tokens, { side, index }) {
  const starts = work[STARTS[side]];
  return range(starts[index], starts[index + 1] ?? tokens[side].length);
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

export function plainLink({ source, target, type, score = null, modifiers = [] }) {
  const link = { source: ascending(source), target: ascending(target), type, score, modifiers: modifiers.toSorted() };
  return isAligned(link) ? link : { ...link, score: score || null };
}

/** A chunk in no link is NOALI already, so a NOALI link is worth keeping only if it says more. */
export const saysSomething = (link) =>
  isAligned(link) || link.type !== "NOALI" || link.modifiers.length > 0 || link.score !== null;

export function loadWork({ chunks1, chunks2, links }) {
  return { chunks1, chunks2, links: links.map(plainLink).filter(saysSomething) };
}

export const inReadingOrder = (links) =>
  links.toSorted((a, b) => (a.source[0] ?? Infinity) - (b.source[0] ?? Infinity) || a.target[0] - b.target[0]);

/** The boundaries without which some link would hold only a part of a chunk. */
export function neededStarts(links, side, length) {
  const edges = links.flatMap((link) => {
    const end = link[ENDS[side]];
    return end.flatMap((token) => [token, token + 1].filter((at) => end.includes(at) !== end.includes(at - 1)));
  });
  return ascending(edges.filter((token) => token < length));
}
