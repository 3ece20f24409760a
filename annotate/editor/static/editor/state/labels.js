// The task's types, and the scores that new work may give each.

// From the SemEval-2016 train sets: `usual` is how often each score goes with the type, and `share` is how
// often the type occurs among the links that are not EQUI. EQUI's own share ranks it among them.
export const TYPES = {
  EQUI: { meaning: "same meaning", scores: [5], usual: [1], share: 0.2 },
  OPPO: { meaning: "opposites", scores: [1, 2, 3, 4], usual: [0, 0, 0, 1], share: 0.03 },
  SPE1: { meaning: "1 is more specific", scores: [1, 2, 3, 4], usual: [0.01, 0.05, 0.2, 0.75], share: 0.24 },
  SPE2: { meaning: "2 is more specific", scores: [1, 2, 3, 4], usual: [0.01, 0.05, 0.26, 0.68], share: 0.24 },
  SIMI: { meaning: "same kind", scores: [1, 2, 3, 4], usual: [0.05, 0.27, 0.29, 0.38], share: 0.36 },
  REL: { meaning: "related", scores: [1, 2, 3, 4], usual: [0.02, 0.23, 0.46, 0.29], share: 0.13 },
};

export const MODIFIERS = { FACT: "differ in factuality", POL: "differ in polarity" };

export const allows = (type, score) => TYPES[type]?.scores.includes(score) ?? false;

export function usualScore(type) {
  const { scores, usual } = TYPES[type];
  return scores[usual.indexOf(Math.max(...usual))];
}

export function nearestScore(type, score) {
  const { scores } = TYPES[type];
  return Math.min(Math.max(Math.round(score ?? 0), scores[0]), scores.at(-1));
}

/** A link's label as people read it, such as "SPE1 4 FACT". */
export const labelOf = (link) => [link.type, link.score, ...link.modifiers].filter((part) => part !== null).join(" ");
