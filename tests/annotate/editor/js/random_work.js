// Prints work made by random keys and random adjudication, for the server's rules to judge.

import fc from "fast-check";

import { decide, disputeOf, undecided } from "../../../../annotate/editor/static/editor/state/dispute.js";
import { useScheme } from "../../../../annotate/editor/static/editor/state/labels.js";
import { PRESETS, anyState, anyWordState, dogs, long } from "./pairs.js";

const scheme = PRESETS[process.argv[2]];
const [states, { pair }] = scheme.name === "semeval" ? [anyState, dogs()] : [anyWordState, long(6)];
useScheme(scheme);

const adjudicated = fc.tuple(states, states, fc.infiniteStream(fc.nat(1))).map(([one, other, sides]) => {
  const dispute = disputeOf([one.work, other.work], one.tokens);
  return dispute.found.reduce(
    (work, _, at) => decide(work, one.tokens, dispute, at, sides.next().value),
    undecided(dispute),
  );
});

const works = [...fc.sample(states, 1000).map((state) => state.work), ...fc.sample(adjudicated, 500)];
console.log(JSON.stringify({ pair, works }));
