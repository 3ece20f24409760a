// Prints work made by random keys and random adjudication, for the server's rules to judge.

import fc from "fast-check";

import { decide, disputeOf, undecided } from "../../../../annotate/editor/static/editor/state/dispute.js";
import { anyState, dogs } from "./pairs.js";

const adjudicated = fc.tuple(anyState, anyState, fc.infiniteStream(fc.nat(1))).map(([one, other, sides]) => {
  const dispute = disputeOf([one.work, other.work], one.tokens);
  return dispute.found.reduce(
    (work, _, at) => decide(work, one.tokens, dispute, at, sides.next().value),
    undecided(dispute),
  );
});

const works = [...fc.sample(anyState, 1000).map((state) => state.work), ...fc.sample(adjudicated, 500)];
console.log(JSON.stringify({ pair: dogs().pair, works }));
