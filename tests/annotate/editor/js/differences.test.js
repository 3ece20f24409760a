import assert from "node:assert/strict";
import { test } from "node:test";

import fc from "fast-check";

import { spread } from "../../../../annotate/editor/static/editor/draw/geometry.js";
import {
  decide,
  disputeOf,
  follows,
  openOnes,
  undecided,
} from "../../../../annotate/editor/static/editor/state/dispute.js";
import { begin } from "../../../../annotate/editor/static/editor/state/editor.js";
import { meaningOf } from "../../../../annotate/editor/static/editor/state/work.js";
import { anyState, dogs, shown, type } from "./pairs.js";

const { tokens } = begin(dogs());
const workAfter = (keys) => type(begin(dogs()), keys).work;
const said = (work) => work.links.map(meaningOf).sort();

test("a side comes with its chunk boundaries, and leaves the others alone", () => {
  const dispute = disputeOf([workAfter("N"), workAfter("M S A 2 Escape Q Shift+A M S E 1")], tokens);
  assert.equal(dispute.found.length, 3);
  const work = decide(undecided(dispute), tokens, dispute, 0, 1);
  assert.deepEqual([work.chunks1, work.chunks2, shown({ work })], [[0, 2, 3], [0, 2, 3, 4, 5], ["Q-S SPE2 4"]]);
  assert.deepEqual(openOnes(work, dispute), [1, 2]);
});

test("taking the side that has no link is a decision too", () => {
  const dispute = disputeOf([workAfter("Backspace"), workAfter("N")], tokens);
  assert.equal(follows(undecided(dispute), dispute, 0, 0), false);
  assert.equal(follows(decide(undecided(dispute), tokens, dispute, 0, 0), dispute, 0, 0), true);
});

test("taking one person's side everywhere gives that person's links and chunks, whatever was taken before", () => {
  fc.assert(
    fc.property(fc.array(anyState, { minLength: 2, maxLength: 3 }), (states) => {
      const dispute = disputeOf(
        states.map((state) => state.work),
        tokens,
      );
      states.reduce((before, state, number) => {
        const work = dispute.found.reduce((each, _, at) => decide(each, tokens, dispute, at, number), before);
        assert.deepEqual([said(work), openOnes(work, dispute)], [said(state.work), []]);
        assert.deepEqual([work.chunks1, work.chunks2], [state.work.chunks1, state.work.chunks2]);
        return work;
      }, undecided(dispute));
    }),
  );
});

test("labels never overlap, and stay in the band", () => {
  const item = fc.record({ wanted: fc.nat(1000), size: fc.integer({ min: 10, max: 90 }) });
  fc.assert(
    fc.property(fc.array(item, { maxLength: 10 }), (items) => {
      const edges = spread(items, 1000, 5).map((centre, at) => [
        centre - items[at].size / 2,
        centre + items[at].size / 2,
      ]);
      const line = [0, ...edges.sort((a, b) => a[0] - b[0]).flat(), 1000];
      assert.ok(line.every((edge, at) => at === 0 || edge >= line[at - 1] - 1e-6));
    }),
  );
});
