// Changes to links. Each returns `{work, focus}`: the new work, and the link that came of the change, if any.

import { TYPES, nearestScore } from "./labels.js";
import { ENDS, SIDES, ascending, chunksIn, isAligned, saysSomething, sidesOf, tokensIn, touches } from "./work.js";

/** The link as new work must be: on whole chunks, with a score that its type allows. */
export function regular(work, tokens, link) {
  const [source, target] = SIDES.map((side) =>
    chunksIn(work, link, side).flatMap((chunk) => tokensIn(work, tokens, chunk)),
  );
  if (!isAligned(link)) return { ...link, source, target, type: "NOALI", score: null };
  const type = link.type in TYPES ? link.type : "REL";
  return { ...link, source, target, type, score: nearestScore(type, link.score) };
}

/** Put `link` in the place of `old`, or at the end. Links that it would contradict make way. */
export function put(work, tokens, old, link) {
  const focus = regular(work, tokens, link);
  const contradicts = (other) =>
    sidesOf(other) === sidesOf(focus) || (!(isAligned(other) && isAligned(focus)) && touches(other, focus));
  if (!saysSomething(focus)) return remove(work, old);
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

/** A link that loses the last chunk of a side is removed. */
export function dropChunk(work, tokens, link, chunk) {
  const end = ENDS[chunk.side];
  const inside = tokensIn(work, tokens, chunk);
  const left = link[end].filter((token) => !inside.includes(token));
  return left.length ? put(work, tokens, link, { ...link, [end]: left }) : remove(work, link);
}

/** Take a chunk out of every link. */
export function release(work, tokens, chunk) {
  const inside = tokensIn(work, tokens, chunk);
  const link = work.links.find((each) => each[ENDS[chunk.side]].some((token) => inside.includes(token)));
  return link ? release(dropChunk(work, tokens, link, chunk).work, tokens, chunk) : work;
}

/** A new link between two chunks: EQUI if their words are the same, and otherwise a middling SIMI 3. */
export function connect(work, tokens, one, other) {
  const [source, target] = (one.side === 0 ? [one, other] : [other, one]).map((chunk) => tokensIn(work, tokens, chunk));
  const existing = work.links.find((link) => sidesOf(link) === sidesOf({ source, target }));
  if (existing) return { work, focus: existing };
  const [words1, words2] = [source, target].map((end, side) =>
    end.map((at) => tokens[side][at].toLowerCase()).join(" "),
  );
  const label = words1 === words2 ? { type: "EQUI", score: 5 } : { type: "SIMI", score: 3 };
  return put(work, tokens, null, { source, target, ...label, modifiers: [] });
}

export function toggleModifier(work, tokens, link, modifier) {
  const others = link.modifiers.filter((each) => each !== modifier);
  const modifiers = others.length < link.modifiers.length ? others : [...others, modifier].sort();
  return put(work, tokens, link, { ...link, modifiers });
}

/** The NOALI that a chunk in no link stands for. */
export function unaligned(work, tokens, chunk) {
  const link = { source: [], target: [], type: "NOALI", score: null, modifiers: [] };
  return { ...link, [ENDS[chunk.side]]: tokensIn(work, tokens, chunk) };
}
