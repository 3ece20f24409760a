// Changes to chunk boundaries. A boundary is named by the token that follows it.

import { put } from "./links.js";
import { ENDS, STARTS, ascending, isAligned, linksOn, tokensIn } from "./work.js";

/** Both halves stay in the links that the chunk was in. */
export function split(work, side, token) {
  return { ...work, [STARTS[side]]: ascending([...work[STARTS[side]], token]) };
}

/** Links that held only one of the two chunks become one link, with the label of the least similar. */
export function merge(work, tokens, side, token) {
  const starts = work[STARTS[side]];
  const chunk = { side, index: starts.indexOf(token) - 1 };
  const merged = { ...work, [STARTS[side]]: starts.filter((start) => start !== token) };
  const inside = tokensIn(merged, tokens, chunk);
  const links = linksOn(merged, tokens, chunk);
  const partial = links.filter((link) => !inside.every((each) => link[ENDS[side]].includes(each)));
  const others = { ...merged, links: merged.links.filter((link) => !partial.includes(link)) };
  const joining = links.some(isAligned) ? partial.filter(isAligned) : partial;
  if (joining.length === 0) return others;
  const weakest = joining.reduce((least, link) => (link.score < least.score ? link : least));
  const [source, target] = ENDS.map((end) => ascending(joining.flatMap((link) => link[end])));
  const modifiers = [...new Set(joining.flatMap((link) => link.modifiers))].sort();
  return put(others, tokens, null, { ...weakest, source, target, modifiers }).work;
}
