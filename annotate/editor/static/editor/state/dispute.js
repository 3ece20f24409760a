// An adjudicator's progress through a dispute: `{versions, found}`, the annotations and their differences.
// Work carries `decided`, the differences whose side was taken, so that undo takes a decision back too.

import { commonGround, cutsIn, differences, linksAtStake, take } from "./differences.js";
import { meaningOf } from "./work.js";

export const disputeOf = (versions, tokens) => ({
  versions,
  found: versions.length > 1 ? differences(versions, tokens) : [],
});

export const undecided = ({ versions }) => ({ ...commonGround(versions), decided: [] });

/** Linking or cutting the words by hand decides a difference as well. Work that began as gold has none open. */
export function isOpen(work, { versions, found }, at) {
  const untouched = () =>
    linksAtStake(work, versions, found[at]).length === 0 && cutsIn(work, found[at]) === cutsIn(versions[0], found[at]);
  return work.decided?.includes(at) === false && untouched();
}

export const openOnes = (work, dispute) => dispute.found.map((_, at) => at).filter((at) => isOpen(work, dispute, at));

/** Whether `work` says of a difference just what one version says. */
export function follows(work, dispute, at, number) {
  const said = (links) => links.map(meaningOf).sort().join();
  const difference = dispute.found[at];
  return (
    !isOpen(work, dispute, at) &&
    cutsIn(work, difference) === cutsIn(dispute.versions[number], difference) &&
    said(linksAtStake(work, dispute.versions, difference)) === said(difference.links[number])
  );
}

export function decide(work, tokens, { versions, found }, at, number) {
  return { ...take(work, tokens, versions, found[at], number), decided: work.decided && [...work.decided, at] };
}
