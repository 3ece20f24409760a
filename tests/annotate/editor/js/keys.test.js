import assert from "node:assert/strict";
import { test } from "node:test";

import fc from "fast-check";

import { begin } from "../../../../annotate/editor/static/editor/state/editor.js";
import { codesOf, keyName, offers } from "../../../../annotate/editor/static/editor/state/keys.js";
import { labelNamed, scheme } from "../../../../annotate/editor/static/editor/state/labels.js";
import { range } from "../../../../annotate/editor/static/editor/state/work.js";
import { presses, shortestKeys } from "../../../../benchmarks/keystrokes_search.js";
import { anyState, dogs, link, long, shown, type } from "./pairs.js";

const LAYOUTS = [
  ["French A", { key: "a", code: "KeyQ" }, "A"],
  ["French M", { key: "m", code: "Semicolon" }, "M"],
  ["French 3 without Shift", { key: '"', code: "Digit3" }, "3"],
  ["French 3 with Shift", { key: "3", code: "Digit3", shiftKey: true }, "3"],
  ["French ?", { key: "?", code: "KeyM", shiftKey: true }, "?"],
  ["German undo", { key: "z", code: "KeyY", ctrlKey: true }, "Ctrl+Z"],
  ["Russian Q", { key: "й", code: "KeyQ" }, "Q"],
  ["Russian Shift+A", { key: "Ф", code: "KeyA", shiftKey: true }, "Shift+A"],
  ["Greek Q", { key: ";", code: "KeyQ" }, "Q"],
  ["Caps Lock", { key: "Q", code: "KeyQ" }, "Q"],
  ["the number pad", { key: "4", code: "Numpad4" }, "4"],
  ["a Mac's redo", { key: "z", code: "KeyZ", metaKey: true, shiftKey: true }, "Ctrl+Shift+Z"],
  ["the browser's Alt+←", { key: "ArrowLeft", code: "ArrowLeft", altKey: true }, ""],
];

for (const [name, event, key] of LAYOUTS) test(`${name} is read as "${key}"`, () => assert.equal(keyName(event), key));

const labels = scheme.labels.flatMap(({ name, scores }) => scores.map((score) => [name, score]));
const anyLabel = fc.constantFrom(...labels);
const keyOfChunk = ({ side, index }) => codesOf(long(19), side)[index];
const anyChunk = fc.nat(18);

test("with 19 chunks a side, any new link with any label takes four keys", () => {
  fc.assert(
    fc.property(anyChunk, anyChunk, anyLabel, (row, column, [name, score]) => {
      const keys = [
        keyOfChunk({ side: 0, index: row }),
        keyOfChunk({ side: 1, index: column }),
        labelNamed(name).key,
        score,
      ];
      assert.deepEqual(type(begin(long(19)), keys.join(" ")).work.links, [link([row], [column], name, score)]);
    }),
  );
});

test("with 19 chunks a side, any link takes any label in three keys", () => {
  const links = range(0, 19).map((at) => link([at], [18 - at], "SIMI", 2));
  fc.assert(
    fc.property(anyChunk, anyLabel, (row, [name, score]) => {
      const { work } = type(
        begin(long(19, links)),
        `${keyOfChunk({ side: 0, index: row })} ${labelNamed(name).key} ${score}`,
      );
      assert.deepEqual(work.links, links.with(row, link([row], [18 - row], name, score)));
    }),
  );
});

test("each runner-up's key gives the label that it is shown with", () => {
  fc.assert(
    fc.property(anyState, (state) => {
      for (const offer of offers(state)) {
        const { focus } = type(state, offer.key);
        assert.deepEqual([focus.type, focus.score], [offer.type, offer.score]);
      }
    }),
  );
});

test("the search counts Shift and M, and finds the shortest way", () => {
  const [dog, runs] = dogs().links;
  assert.deepEqual(shortestKeys(dogs(), { links: [dog, runs] }), ["Enter"]);
  assert.equal(
    presses(shortestKeys(dogs(), { links: [dog, link([2], [3, 4], "EQUI", 5, { modifiers: ["POL"] })] })),
    5,
  );
});

test("the keys that the search finds lead to gold", () => {
  fc.assert(
    fc.property(anyState, ({ work }) => {
      const reached = type(begin(dogs()), shortestKeys(dogs(), work).join(" "));
      assert.deepEqual(shown({ work: { ...work, links: reached.work.links } }), shown({ work }));
    }),
    { numRuns: 25 },
  );
});

test("however long the sentences, any chunk is picked by at most two keys", () => {
  fc.assert(
    fc.property(fc.integer({ min: 20, max: 250 }), fc.nat(1), fc.nat(), (size, side, place) => {
      const code = codesOf(long(size), side)[place % size];
      assert.ok(code.length <= 2);
      assert.deepEqual(type(begin(long(size)), [...code].join(" ")).anchor, { side, index: place % size });
    }),
  );
});
