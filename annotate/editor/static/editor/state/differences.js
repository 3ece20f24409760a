// Where several versions of a pair's work disagree, and taking one version's side.

import { linksRuns } from "./labels.js";
import {
  ENDS,
  SIDES,
  STARTS,
  ascending,
  chunksIn,
  inReadingOrder,
  isAligned,
  meaningOf,
  neededStarts,
  overlap,
  range,
  remembering,
  sidesOf,
  tokensIn,
  touches,
  wordsOf,
} from "./work.js";

const meaningsIn = remembering((links) => new Set(links.map(meaningOf)));
const has = (work, link) => meaningsIn(work.links).has(meaningOf(link));

export const agreedLinks = (versions) => versions[0].links.filter((link) => versions.every((each) => has(each, link)));

/** The stretches between boundaries that everyone set, in which someone set another. */
function recut(versions, tokens) {
  return SIDES.flatMap((side) => {
    const all = ascending(versions.flatMap((work) => work[STARTS[side]]));
    const common = all.filter((start) => versions.every((work) => work[STARTS[side]].includes(start)));
    return common
      .map((start, at) => range(start, common[at + 1] ?? tokens[side].length))
      .filter((stretch) => overlap(stretch.slice(1), all))
      .map((stretch) => ({ source: [], target: [], [ENDS[side]]: stretch }));
  });
}

/** The chunk boundaries of `work` where a difference lies, in a form to compare. */
export const cutsIn = (work, difference) =>
  SIDES.map((side) => work[STARTS[side]].filter((start) => difference[ENDS[side]].includes(start))).join("/");

/**
 * Links and chunks that not everyone made, grouped so that no two groups share a word. Each difference has the
 * `source` and `target` tokens at stake, and for each version its `links` there and those of its `chunks` that differ.
 */
export function differences(versions, tokens) {
  const stretches = recut(versions, tokens);
  const disputed = versions.map((work) => work.links.filter((link) => !versions.every((each) => has(each, link))));
  let regions = [];
  for (const link of [...disputed.flat(), ...stretches]) {
    const joined = [link, ...regions.filter((region) => touches(region, link))];
    const [source, target] = ENDS.map((end) => ascending(joined.flatMap((each) => each[end])));
    regions = [...regions.filter((region) => !joined.includes(region)), { source, target }];
  }
  return inReadingOrder(regions).map((region) => ({
    ...region,
    links: disputed.map((links) => inReadingOrder(links.filter((link) => touches(region, link)))),
    chunks: versions.map((work) =>
      stretches
        .filter((stretch) => touches(region, stretch))
        .flatMap((stretch) => SIDES.flatMap((side) => chunksIn(work, stretch, side)))
        .map((chunk) => wordsOf(tokens[chunk.side], tokensIn(work, tokens, chunk))),
    ),
  }));
}

/** What all versions agree on, with the first one's chunks. */
export function commonGround(versions) {
  return { ...versions[0], links: agreedLinks(versions) };
}

/** The links of `work` that have a say in a difference. */
export function linksAtStake(work, versions, difference) {
  return work.links.filter((link) => touches(link, difference) && !versions.every((each) => has(each, link)));
}

/** `work` with one version's links and chunk boundaries where the difference lies. */
export function take(work, tokens, versions, difference, number) {
  const version = versions[number];
  const taken = difference.links[number];
  const replaced = linksAtStake(work, versions, difference);
  const clashes = (link) =>
    taken.some(
      (each) =>
        sidesOf(each) === sidesOf(link) ||
        ((isAligned(each) !== isAligned(link) || linksRuns()) && touches(each, link)),
    );
  const links = [...work.links.filter((link) => !replaced.includes(link) && !clashes(link)), ...taken];
  const result = { ...work, links };
  for (const side of SIDES) {
    const spans = chunksIn(version, difference, side).map((chunk) => tokensIn(version, tokens, chunk));
    const outside = work[STARTS[side]].filter((start) => !overlap([start], spans.flat()));
    const edges = spans.flatMap((span) => [span[0], span.at(-1) + 1]).filter((token) => token < tokens[side].length);
    result[STARTS[side]] = ascending([...outside, ...edges, ...neededStarts(links, side, tokens[side].length)]);
  }
  return result;
}
