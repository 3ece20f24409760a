// What the suggestion says of the links on screen. `suggested` is its links, with confidence and evidence.

import { admits, labelNamed, labels, scoresOf, usualScore } from "./labels.js";
import { inReadingOrder, isLink, meaningOf, plainLink, remembering, sidesOf } from "./work.js";

const DOUBTFUL_BELOW = 0.6;

export const loadAdvice = (suggestion) => (suggestion?.links ?? []).map((link) => ({ ...link, ...plainLink(link) }));

const bySides = remembering((suggested) => new Map(suggested.map((link) => [sidesOf(link), link])));

/** What was suggested for the same words. */
export const originOf = (suggested, link) => bySides(suggested).get(sidesOf(link));

/** The model's confidence in a link that still stands as it was suggested. It is null where a file gave the link. */
export function confidenceIn(suggested, link) {
  const origin = originOf(suggested, link);
  return origin && meaningOf(origin) === meaningOf(link) ? origin.confidence : undefined;
}

export const isDoubtful = (suggested, link) => !link.type || (confidenceIn(suggested, link) ?? 1) < DOUBTFUL_BELOW;

export const evidenceFor = (suggested, link) => originOf(suggested, link)?.evidence ?? [];

/** Links that wait for a label, and then the least trusted. Links that a person made or changed come last. */
export function byDoubt(suggested, links) {
  const trust = new Map(links.map((link) => [link, link.type ? (confidenceIn(suggested, link) ?? 2) : -1]));
  return inReadingOrder(links).sort((a, b) => trust.get(a) - trust.get(b));
}

/** The types that the model weighed for these words, each with its likeliest score. */
function weighed(suggested, link) {
  const origin = originOf(suggested, link);
  if (!origin) return [];
  const probability = 1 - origin.alternatives.reduce((sum, each) => sum + each.probability, 0);
  return [{ type: origin.type, score: origin.score, probability }, ...origin.alternatives].filter(({ type }) =>
    labelNamed(type),
  );
}

/** The score that comes with a type when the link is given that type. */
export function scoreFor(suggested, link, type) {
  if (type === link.type) return link.score;
  return weighed(suggested, link).find((each) => each.type === type)?.score ?? usualScore(type);
}

/** Every other label that the link could have, the likeliest first. `guessed` ones owe nothing to the model. */
export function runnersUp(suggested, link) {
  if (!isLink(link)) return [];
  const known = weighed(suggested, link);
  const others = labels
    .filter((label) => admits(label, link))
    .flatMap((label) => {
      const scores = scoresOf(label);
      const share = scores.reduce((sum, { frequency }) => sum + frequency, 0);
      const model = known.find((each) => each.type === label.name);
      const ofType = model?.probability ?? share * (known.length ? 0.05 : 1);
      return scores.map(({ score, frequency }) => {
        const usual = share ? frequency / share : 0;
        const ofScore = model ? (2 * usual + (score === model.score)) / 3 : usual;
        return { type: label.name, score, likelihood: ofType * ofScore, guessed: !model };
      });
    })
    .filter(({ type, score }) => type !== link.type || score !== link.score);
  return others.sort((a, b) => b.likelihood - a.likelihood);
}
