import assert from "node:assert/strict";
import { test } from "node:test";

import fc from "fast-check";

import { act, begin } from "../../../../annotate/editor/static/editor/state/editor.js";
import { after, anyState, dogs, link, shown, type } from "./pairs.js";

const DOG = "Q-A SPE2 4";
const RUNS = "W-S EQUI 5";

const CASES = [
  ["the most doubtful link has the focus first", "N", [DOG, "W-S REL 3"]],
  ["Space goes on to the next most doubtful", "Space 2", ["Q-A SPE2 2", RUNS]],
  ["a type comes with the score that the model gives it", "B", [DOG, "W-S SIMI 2"]],
  ["a runner-up key sets type and score at once", "6", [DOG, "W-S SIMI 4"]],
  ["EQUI takes no other score", "3", [DOG, RUNS]],
  ["5 makes a link EQUI", "Q 5", ["Q-A EQUI 5", RUNS]],
  ["a chunk of each sentence makes a link", "E D C 3", ["E-D SPE1 3", DOG, RUNS]],
  ["sentence 2's chunk may come first", "D E", ["E-D SIMI 3", DOG, RUNS]],
  ["a free chunk joins the picked link, adjacent or not", "Q F", ["Q-AF SPE2 4", RUNS]],
  ["a linked chunk moves to a free one", "E S", ["E-S SIMI 3", DOG]],
  ["two chunks of different links make a new link", "Q S", ["Q-S SIMI 3"]],
  ["picking both ends of a link changes nothing", "Q A", [DOG, RUNS]],
  ["Shift makes links many-to-many", "Shift+E Shift+F", [DOG, "WE-SF EQUI 5"]],
  ["Shift drops a chunk again", "Shift+E Shift+W", ["E-S EQUI 5", DOG]],
  ["a link goes with the last chunk of a side", "Shift+S", [DOG]],
  ["a chunk can be in two links", "M A Q D", [DOG, "Q-D SIMI 3", RUNS]],
  ["a chunk's key again selects its other link", "M A Q D Q Q 1", [DOG, "Q-D SIMI 1", RUNS]],
  ["FACT and POL go on and off", "M P M F Q M F M F", [DOG, "W-S EQUI 5 FACT POL"]],
  ["a chunk in no link can carry FACT", "E M F", ["E- NOALI FACT", DOG, RUNS]],
  ["linking a chunk ends its NOALI", "E M F E D", ["E-D SIMI 3", DOG, RUNS]],
  ["arrows and Space reach any chunk", "ArrowRight Space ArrowDown Space", ["E-D SIMI 3", DOG, RUNS]],
  ["both halves of a split chunk stay in its link", "M S Q 1", ["E-S EQUI 5", "QW-A SPE2 4"]],
  ["a link grows with its merged chunk", "S M J", [DOG, RUNS]],
  ["merging joins two links under the less similar label", "Q M J", ["Q-AS SPE2 4"]],
  ["Backspace removes the link", "Backspace", [DOG]],
];

for (const [name, keys, links] of CASES) test(name, () => assert.deepEqual(after(keys), links));

test("a merged chunk is wholly in its link", () => {
  const { work } = type(begin(dogs()), "S M J");
  assert.deepEqual(
    [work.chunks2, work.links.at(-1).target],
    [
      [0, 3, 5],
      [3, 4],
    ],
  );
});

test("irregular links are kept until they are touched, and plain NOALI is dropped", () => {
  const task = dogs([
    link([0], [0, 1, 2], "EQUI", 4),
    link([2], [3], "REL", 5),
    link([3, 4, 5], [], "NOALI", 2),
    link([], [4], "NOALI", 0),
  ]);
  assert.deepEqual(after("Q", task), ["E- NOALI 2", "Q-A EQUI 4", "W-S REL 5"]);
  const touched = type(begin(task), "Q M F");
  assert.deepEqual(shown(touched), ["E- NOALI 2", "Q-A EQUI 5 FACT", "W-S REL 5"]);
  assert.deepEqual(touched.focus.source, [0, 1]);
});

test("a matrix cell selects its link, or makes one", () => {
  assert.equal(act(begin(dogs()), "cell 0 0").focus.type, "SPE2");
  assert.deepEqual(shown(act(begin(dogs()), "cell 2 3")), ["E-F SIMI 3", DOG, RUNS]);
});

test("undo leads back to the suggestion, and redo forward again", () => {
  fc.assert(
    fc.property(anyState, (state) => {
      const repeat = (from, action) => state.past.reduce((each) => act(each, action), from);
      const undone = repeat(state, "undo");
      assert.deepEqual(undone.work, begin(dogs()).work);
      assert.deepEqual(repeat(undone, "redo").work, state.work);
    }),
  );
});

test("the focus is always on a link that exists", () => {
  fc.assert(fc.property(anyState, ({ focus, work }) => focus === null || work.links.includes(focus)));
});

for (const clicks of ["0 1,0 2,1 2", "0 2,0 1,1 2", "0 1,1 2,0 2,1 2", "0 1,1 2,1 2,0 2", "1 2,0 2,0 1,1 2"]) {
  test(`the clicks ${clicks} make the same two-to-one link`, () => {
    const state = clicks.split(",").reduce((before, chunk) => act(before, `click ${chunk}`), begin(dogs([])));
    assert.deepEqual(shown(state), ["WE-D SIMI 3"]);
  });
}

test("a dragged run takes the place of a link's side, and the link keeps its label", () => {
  assert.deepEqual(shown(act(act(begin(dogs()), "pick 1 3 1"), "click 0 1")), [DOG, "W-SDF EQUI 5"]);
});
