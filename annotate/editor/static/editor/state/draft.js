// A scheme while a manager edits it. Its labels refer to one another as objects, so that they can be renamed freely.

const NEW_LABEL = {
  name: "",
  description: "",
  key: "",
  colour: "",
  sides: "both",
  scores: [],
  frequencies: [],
  starts_from: [],
  formerly: [],
};

export const newLabel = () => ({ ...NEW_LABEL, mirror: null, merged_into: null, stored: null });

/** Each label that the `saved` scheme has too remembers its name there as `stored`. */
export function draftOf(scheme, saved) {
  const { labels, ...whole } = JSON.parse(JSON.stringify(scheme));
  const named = (name) => labels.find((label) => name && [label.name, ...label.formerly].includes(name)) ?? null;
  for (const label of labels)
    Object.assign(label, { mirror: named(label.mirror), merged_into: named(label.merged_into), stored: null });
  for (const { name } of saved.labels) if (named(name)) named(name).stored ??= name;
  return { ...whole, labels, default: named(whole.default) };
}

/** As the API takes it. Once work has `begun`, a renamed label keeps its stored name, which links may have. */
export function schemeOf(draft, begun) {
  const nameOf = (label) => (draft.labels.includes(label) ? label.name.trim() : "");
  const labels = draft.labels.map(({ stored, ...label }) => {
    const names = begun
      ? new Set([...label.formerly, stored].filter((name) => name && name !== label.name.trim()))
      : [];
    return { ...label, formerly: [...names], mirror: nameOf(label.mirror), merged_into: nameOf(label.merged_into) };
  });
  return { ...draft, labels, default: nameOf(draft.default) };
}

export const offeredIn = (draft) => draft.labels.filter((label) => !label.merged_into);

export const keysOf = (draft) => [
  ...(offeredIn(draft).some((label) => label.scores.length) ? "ZXCVBN" : "ZXCVBN12345"),
];

/** The label that had the key gets this one's. */
export function giveKey(draft, label, key) {
  for (const other of draft.labels) if (key && other.key === key) other.key = label.key;
  label.key = key;
}

export function keysByUse(draft, uses) {
  const commonest = offeredIn(draft).toSorted((a, b) => (uses.get(b.stored) ?? 0) - (uses.get(a.stored) ?? 0));
  const [keyed, rest] = [commonest.slice(0, keysOf(draft).length), commonest.slice(keysOf(draft).length)];
  for (const label of rest) label.key = "";
  for (const label of keyed) label.key ||= keysOf(draft).find((key) => keyed.every((other) => other.key !== key));
}

export function setMirror(draft, label, mirror) {
  for (const other of draft.labels)
    if (other.mirror === label || (mirror && other.mirror === mirror)) other.mirror = null;
  label.mirror = mirror;
  if (mirror) mirror.mirror = label;
}

/** The digits give scores as soon as any label has some. */
export function setScores(draft, label, scores) {
  Object.assign(label, { scores, frequencies: [] });
  for (const other of draft.labels) if (!keysOf(draft).includes(other.key)) other.key = "";
}

/** What was merged into this label goes along with it. */
export function mergeInto(draft, label, target) {
  for (const other of draft.labels) if (other === label || other.merged_into === label) other.merged_into = target;
  label.key = "";
}
