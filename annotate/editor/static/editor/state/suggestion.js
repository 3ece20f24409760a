// What the suggestion says of the links on screen. `suggested` is its links, with confidence and evidence.

import { TYPES, usualScore } from "./labels.js";
import { inReadingOrder, isAligned, meaningOf, plainLink, sidesOf } from "./work.js";

const DOUBTFUL_BELOW = 0.6;

export const loadAdvice = (suggestion) => (suggestion?.links ?? []).map((link) => ({ ...link, ...plainLink(link) }));

/** The model's confidence in a link that still stands as it was suggested. */
export function confidenceIn(suggested, link) {
  return suggested.find((each) => meaningOf(each) === meaningOf(link))?.confidence;
}

export const isDoubtful = (suggested, link) => confidenceIn(suggested, link) < DOUBTFUL_BELOW;

export function evidenceFor(suggested, link) {
  return suggested.find((each) => sidesOf(each) === sidesOf(link))?.evidence ?? [];
}

/** The least trusted first. Links that a person made or changed come last. */
export function byDoubt(suggested, links) {
  const trust = (link) => confidenceIn(suggested, link) ?? 2;
  return inReadingOrder(links).sort((a, b) => trust(a) - trust(b));
}

/** The types that the model weighed for these words, each with its likeliest score. */
function weighed(suggested, link) {
  const origin = suggested.find((each) => sidesOf(each) === sidesOf(link));
  if (!origin) return [];
  const probability = 1 - origin.alternatives.reduce((sum, each) => sum + each.probability, 0);
  return [{ type: origin.type, score: origin.score, probability }, ...origin.alternatives];
}

/** The score that comes with a type when the link is given that type. */
export function scoreFor(suggested, link, type) {
  if (type === link.type) return link.score;
  return weighed(suggested, link).find((each) => each.type === type)?.score ?? usualScore(type);
}

/** Every other label that the link could have, the likeliest first. */
export function runnersUp(suggested, link) {
  if (!isAligned(link)) return [];
  const known = weighed(suggested, link);
  const labels = Object.entries(TYPES).flatMap(([type, { scores, usual, share }]) => {
    const model = known.find((each) => each.type === type);
    const ofType = model?.probability ?? share * (known.length ? 0.05 : 1);
    return scores.map((score, at) => {
      const ofScore = model ? (2 * usual[at] + (score === model.score)) / 3 : usual[at];
      return { type, score, likelihood: ofType * ofScore };
    });
  });
  const others = labels.filter(({ type, score }) => type !== link.type || score !== link.score);
  return others.sort((a, b) => b.likelihood - a.likelihood);
}
