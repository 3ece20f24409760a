// The project's scheme: what it links, its labels, and the scores that new work may give each.

/** The scheme of the pair on screen, as the API has it. It is the one thing that state changes read and are not given. */
export let scheme = null;
/** The labels that new work can have. */
export let labels = [];
let byName = new Map();

export const UNLABELLED = "";
export const NOALI = "NOALI";

export function useScheme(given) {
  scheme = given;
  labels = given.labels.filter((label) => !label.merged_into);
  const meant = (label) => labels.find(({ name }) => name === (label.merged_into || label.name));
  byName = new Map(
    given.labels.flatMap((label) => [label.name, ...label.formerly].map((name) => [name, meant(label)])),
  );
}

/** By its present name, or by an earlier one. */
export const labelNamed = (name) => byName.get(name);
export const startingFrom = (type) => labelNamed(scheme.labels.find((label) => label.starts_from.includes(type))?.name);

export const linksChunks = () => scheme.links === "chunks";
export const linksWords = () => scheme.links === "words";
export const linksRuns = () => scheme.links === "runs";
/** What a person picks. */
export const unit = () => (linksChunks() ? "chunk" : "word");

/** Whether a label can go on a link that has these sides. */
export function admits({ sides }, { source, target }) {
  const shape = source.length && target.length ? "both" : source.length ? "first" : "second";
  return sides === shape || sides === "any" || (sides === "one" && shape !== "both");
}

export function allows(type, score) {
  const scores = labelNamed(type)?.scores;
  return scores?.length ? scores.includes(score) : score === null && (Boolean(scores) || type === UNLABELLED);
}

/** The scores that a label takes, each with how common it is. A label without scores has the one score null. */
export function scoresOf({ scores, frequencies }) {
  return (scores.length ? scores : [null]).map((score, at) => ({ score, frequency: frequencies[at] ?? 0.01 }));
}

export const usualScore = (type) =>
  scoresOf(labelNamed(type)).reduce((best, each) => (each.frequency < best.frequency ? best : each)).score;

export function nearestScore(type, score) {
  const distance = (allowed) => Math.abs(allowed - Math.round(score ?? 0));
  return labelNamed(type)?.scores.toSorted((a, b) => distance(a) - distance(b))[0] ?? null;
}

/** A link's label as people read it, such as "SPE1 4 FACT". */
export const labelOf = ({ type, score, modifiers = [] }) =>
  [type || "no label", score, ...modifiers].filter((part) => part !== null).join(" ");

/** The class that gives a label its colour. A name is a user's text, so it is never a class itself. */
export const colourOf = ({ type }) => `in-${labelNamed(type)?.colour ?? (type ? "grey" : "amber")}`;

/** A name as one word of an action, which is not taken for a number. */
export const asWord = (name) =>
  encodeURIComponent(name).replace(/^[-\d]/, (sign) => `%${sign.charCodeAt().toString(16)}`);
