// Changes to links. Each returns `{work, focus}`: the new work, and the link that came of the change, if any.

import {
  NOALI,
  UNLABELLED,
  admits,
  labelNamed,
  labels,
  linksRuns,
  nearestScore,
  scheme,
  startingFrom,
} from "./labels.js";
import {
  ENDS,
  SIDES,
  ascending,
  chunksIn,
  isAligned,
  range,
  saysSomething,
  sidesOf,
  tokensIn,
  touches,
} from "./work.js";

/** The label that a link can keep with the sides that it has now. */
function fittingType(link) {
  const label = labelNamed(link.type) ?? (link.type && isAligned(link) && startingFrom("REL"));
  if (label && admits(label, link)) return label.name;
  const leftOver = link.type === NOALI || !labels.some((each) => admits(each, link));
  return leftOver && !isAligned(link) ? NOALI : UNLABELLED;
}

/** The link as new work must be: on whole chunks or an unbroken run, with a label and a score that fit. */
export function regular(work, tokens, link) {
  const [source, target] = SIDES.map((side) => {
    const end = chunksIn(work, link, side).flatMap((chunk) => tokensIn(work, tokens, chunk));
    return linksRuns() && end.length ? range(end[0], end.at(-1) + 1) : end;
  });
  const type = fittingType(link);
  return { ...link, source, target, type, score: nearestScore(type, link.score) };
}

/** Put `link` in the place of `old`, or at the end. Links that it would contradict make way. */
export function put(work, tokens, old, link) {
  const focus = regular(work, tokens, link);
  const mayShare = (other) => isAligned(other) && isAligned(focus) && !linksRuns();
  const contradicts = (other) => sidesOf(other) === sidesOf(focus) || (!mayShare(other) && touches(other, focus));
  if (!saysSomething(focus) || (focus.type === NOALI && !scheme.noali)) return remove(work, old);
  const links = work.links.includes(old) ? work.links : [...work.links, old];
  const kept = links.filter((other) => other === old || !contradicts(other));
  return { work: { ...work, links: kept.map((other) => (other === old ? focus : other)) }, focus };
}

export function remove(work, link) {
  return { work: { ...work, links: work.links.filter((other) => other !== link) }, focus: null };
}

export function addChunk(work, tokens, link, chunk) {
  const end = ENDS[chunk.side];
  return put(work, tokens, link, { ...link, [end]: ascending([...link[end], ...tokensIn(work, tokens, chunk)]) });
}

/** A link that loses the last chunk of a side is removed. A run keeps its longer part, and may go on with one side. */
export function dropChunk(work, tokens, link, chunk) {
  const end = ENDS[chunk.side];
  const inside = tokensIn(work, tokens, chunk);
  const before = link[end].filter((token) => token < inside[0]);
  const after = link[end].filter((token) => token > inside.at(-1));
  const left = linksRuns() ? (after.length > before.length ? after : before) : [...before, ...after];
  return left.length || (linksRuns() && isAligned(link))
    ? put(work, tokens, link, { ...link, [end]: left })
    : remove(work, link);
}

/** Take a chunk out of every link. */
export function release(work, tokens, chunk) {
  const inside = tokensIn(work, tokens, chunk);
  const link = work.links.find((each) => each[ENDS[chunk.side]].some((token) => inside.includes(token)));
  return link ? release(dropChunk(work, tokens, link, chunk).work, tokens, chunk) : work;
}

/** The scheme's default or, without one, what stands for EQUI 5 between the same words and otherwise for SIMI 3. */
function firstLabel(tokens, ends) {
  const [words1, words2] = ends.map((end, side) => end.map((at) => tokens[side][at].toLowerCase()).join(" "));
  const same = words1 === words2;
  const label = labelNamed(scheme.default) ?? startingFrom(same ? "EQUI" : "SIMI");
  return { type: label?.name ?? UNLABELLED, score: same ? 5 : 3, modifiers: [] };
}

const endsOf = (work, tokens, one, other) =>
  (one.side === 0 ? [one, other] : [other, one]).map((chunk) => tokensIn(work, tokens, chunk));

/** A new link between two chunks, with the label of `like` if that is given. */
export function connect(work, tokens, one, other, like = null) {
  const [source, target] = endsOf(work, tokens, one, other);
  const existing = work.links.find((link) => sidesOf(link) === sidesOf({ source, target }));
  if (existing) return { work, focus: existing };
  return put(work, tokens, null, { ...(like ?? firstLabel(tokens, [source, target])), source, target });
}

/** Link each of some words to each of some others, or unlink them if they all are linked. */
export function toggleWords(work, tokens, [sources, targets]) {
  const cells = sources.flatMap((i) => targets.map((j) => ({ source: [i], target: [j] })));
  const [wanted, made] = [cells, work.links].map((links) => new Set(links.map(sidesOf)));
  const missing = cells.filter((cell) => !made.has(sidesOf(cell)));
  if (missing.length === 0)
    return { work: { ...work, links: work.links.filter((link) => !wanted.has(sidesOf(link))) }, focus: null };
  const link = (before, cell) =>
    put(before.work, tokens, null, { ...cell, ...firstLabel(tokens, [cell.source, cell.target]) });
  return missing.reduce(link, { work });
}

export const toggleBetween = (work, tokens, one, other) => toggleWords(work, tokens, endsOf(work, tokens, one, other));

export function toggleModifier(work, tokens, link, modifier) {
  const others = link.modifiers.filter((each) => each !== modifier);
  const modifiers = others.length < link.modifiers.length ? others : [...others, modifier].sort();
  return put(work, tokens, link, { ...link, modifiers });
}

/** The NOALI that a chunk in no link stands for. */
export function unaligned(work, tokens, chunk) {
  const link = { source: [], target: [], type: NOALI, score: null, modifiers: [] };
  return { ...link, [ENDS[chunk.side]]: tokensIn(work, tokens, chunk) };
}
