// Pairs to edit in tests, fixed and drawn at random.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import fc from "fast-check";

import { act, begin, isEdit } from "../../../../annotate/editor/static/editor/state/editor.js";
import { actionFor, codesOf } from "../../../../annotate/editor/static/editor/state/keys.js";
import { labelOf, useScheme } from "../../../../annotate/editor/static/editor/state/labels.js";
import { SIDES, chunksIn, range } from "../../../../annotate/editor/static/editor/state/work.js";

fc.configureGlobal({ seed: 1, numRuns: 150 });

const python = process.env.PYTHON ?? fileURLToPath(new URL("../../../../.venv/bin/python", import.meta.url));
const dump = "from ists.scheme_files import *; import json; print(json.dumps({n: preset(n).json for n in PRESETS}))";
export const PRESETS = JSON.parse(execFileSync(python, ["-c", dump]));
useScheme(PRESETS.semeval);

export const link = (source, target, type = "EQUI", score = 5, more = {}) => ({
  source,
  target,
  type,
  score,
  modifiers: [],
  ...more,
});

/** Q [A dog] W [runs] E [in the park] and A [A brown dog] S [sprints] D [outside] F [today]. */
export function dogs(links = null) {
  const alternatives = [{ type: "SIMI", score: 2, probability: 0.3 }];
  const suggested = [
    link([0, 1], [0, 1, 2], "SPE2", 4, { confidence: 0.9, alternatives: [] }),
    link([2], [3], "EQUI", 5, { confidence: 0.4, alternatives }),
  ];
  const pair = {
    tokens1: "A dog runs in the park".split(" "),
    tokens2: "A brown dog sprints outside today".split(" "),
  };
  return {
    pair,
    chunks1: [0, 2, 3],
    chunks2: [0, 3, 4, 5],
    links: links ?? suggested,
    suggestion: { links: suggested },
  };
}

/** One word to a chunk. */
export function long(size, links = []) {
  const words = (stem) => range(0, size).map((at) => stem + at);
  return {
    pair: { tokens1: words("a"), tokens2: words("b") },
    chunks1: range(0, size),
    chunks2: range(0, size),
    links,
  };
}

export function type(state, keys) {
  return keys.split(" ").reduce((before, key) => {
    const action = actionFor(before, key);
    return action && isEdit(action) ? act(before, action) : before;
  }, state);
}

/** The links by their chunks' keys: "QW-A SPE1 4". */
export function shown({ work }) {
  const sides = (each) =>
    SIDES.map((side) =>
      chunksIn(work, each, side)
        .map(({ index }) => codesOf(work, side)[index])
        .join(""),
    ).join("-");
  return work.links.map((each) => `${sides(each)} ${labelOf(each)}`).sort();
}

export const after = (keys, task = dogs()) => shown(type(begin(task), keys));

const CHUNKS = [..."QWERASDF"];
const KEYS = [
  ...CHUNKS,
  ...CHUNKS,
  ...CHUNKS.map((key) => `Shift+${key}`),
  ..."ZXCVBN123456789",
  ...["Space", "Backspace", "Delete", "Escape", "ArrowRight", "ArrowDown", "Ctrl+Z", "Ctrl+Y"],
  ...["M F", "M P", "M G", "M A", "M S", "M J", "M S 1 Escape"],
];

/** The state after any keys at all. */
export const anyState = fc
  .array(fc.constantFrom(...KEYS), { maxLength: 40, size: "max" })
  .map((keys) => type(begin(dogs()), [...keys, "Escape"].join(" ")));

/** The same, for a pair of words under whichever scheme is in use, with drags and clicks among the keys. */
export const anyWordState = fc
  .array(
    fc.oneof(
      fc.constantFrom(...KEYS),
      fc.tuple(fc.constantFrom("pick", "group", "drag"), fc.nat(1), fc.nat(5), fc.nat(5)),
      fc.tuple(fc.constant("click"), fc.nat(1), fc.nat(5)),
      fc.tuple(fc.constant("cell"), fc.nat(5), fc.nat(5)),
    ),
    { maxLength: 40, size: "max" },
  )
  .map((steps) =>
    steps.reduce((state, step) => (step.join ? act(state, step.join(" ")) : type(state, step)), begin(long(6))),
  );
