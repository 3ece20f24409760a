import assert from "node:assert/strict";
import { test } from "node:test";

import { draftOf, keysByUse, mergeInto, schemeOf } from "../../../../annotate/editor/static/editor/state/draft.js";
import { act, askingForLabel, begin } from "../../../../annotate/editor/static/editor/state/editor.js";
import { foldsOf, sameChunks } from "../../../../annotate/editor/static/editor/state/folds.js";
import { actionFor } from "../../../../annotate/editor/static/editor/state/keys.js";
import { useScheme } from "../../../../annotate/editor/static/editor/state/labels.js";
import { range } from "../../../../annotate/editor/static/editor/state/work.js";
import { presses, wordKeys } from "../../../../benchmarks/keystrokes_search.js";
import { PRESETS, after, dogs, link, long, shown, type } from "./pairs.js";

const CASES = [
  ["words", "a word of each sentence makes a sure link", "Q S", ["Q-S sure"]],
  ["words", "the same two words again unlink them", "Q S S Q", []],
  ["words", "a word keeps its other links", "Q S Q D W S X", ["Q-D sure", "Q-S sure", "W-S possible"]],
  ["words", "Shift makes a block", "Q A Shift+S Shift+W", ["Q-A sure", "Q-S sure", "W-A sure", "W-S sure"]],
  ["edits", "a label on words of one sentence marks them", "W Shift+R Z", ["WER- content"]],
  ["edits", "a substitution waits for its label", "W S", ["W-S no label"]],
  ["edits", "a deletion and an insertion become a substitution", "W Shift+E Z S X W S V", ["WE-S accuracy"]],
  ["edits", "a run has no gap", "Q A Z Shift+E", ["QWE-A content"]],
  ["edits", "a substitution that loses a side is a deletion", "Q A Z Shift+A", ["Q- content"]],
  ["edits", "the digits are labels where there are no scores", "Q 1", ["Q- other"]],
  ["nli", "a name may hold a space", "Q A C", ["Q-A is entailed"]],
  ["nli", "a label that joins two sides cannot mark one", "Q Z", []],
];

for (const [preset, name, keys, links] of CASES) {
  test(`${preset}: ${name}`, () => {
    useScheme(PRESETS[preset]);
    assert.deepEqual(after(keys, long(6)), links);
  });
}

test("each label goes to the next link that waits for one, and until then the work cannot be finished", () => {
  useScheme(PRESETS.edits);
  const start = begin(long(6, [link([4], [], "", null), link([1], [1], "", null)]));
  assert.deepEqual(askingForLabel(type(start, "X")).focus.source, [4]);
  assert.deepEqual(shown(type(start, "X Z")), ["T- content", "W-S grammar"]);
  assert.equal(askingForLabel(type(start, "X Z")), undefined);
});

test("a name that looks like a number is a name, and an earlier name is read as the present one", () => {
  const [first, ...rest] = PRESETS.nli.labels;
  useScheme({ ...PRESETS.nli, labels: [{ ...first, name: "007", formerly: ["same"] }, ...rest] });
  assert.deepEqual(after("W S Z", dogs([link([0, 1], [0, 1, 2], "same", null)])), ["Q-A 007", "W-S 007"]);
});

test("identical text folds away, but for what is selected or doubtful", () => {
  useScheme(PRESETS.words);
  const links = range(0, 60).map((at) => link([at], [at], "sure", null, { confidence: at === 30 ? 0.5 : 0.9 }));
  const task = { ...long(60, links), suggestion: { links } };
  const state = begin({ ...task, pair: { tokens1: task.pair.tokens1, tokens2: task.pair.tokens1 } });
  const folded = (view) => foldsOf(view, sameChunks(view), () => false)[0].map(({ index, last }) => `${index}-${last}`);
  assert.deepEqual(folded(state), ["2-27", "33-57"]);
  assert.deepEqual(folded(act(state, "pick 1 40")), ["2-27"]);
  assert.deepEqual(folded(type(state, "M U")), []);
});

test("the arrows follow a sentence that runs from right to left", () => {
  useScheme(PRESETS.words);
  const state = begin({ ...long(3), pair: { tokens1: ["BBC", "قال", "ذلك"], tokens2: ["a", "b", "c"] } });
  assert.equal(actionFor(state, "ArrowLeft"), "move 0 1");
  assert.equal(actionFor(act(state, "pick 1 0"), "ArrowLeft"), "move 0 -1");
});

test("the keys that are planned for word links lead to gold", () => {
  useScheme(PRESETS.words);
  const sure = (i, j) => link([i], [j], "sure", null);
  const [task, gold] = [long(30, [sure(0, 0), sure(1, 1)]), [sure(0, 0), sure(20, 1), sure(20, 2)]];
  const keys = wordKeys(task, { links: gold });
  assert.deepEqual(type(begin(task), keys.join(" ")).work.links, gold);
  assert.equal(presses(keys), 8);
});

test("a draft keeps a renamed label's stored name, and references follow it", () => {
  const draft = draftOf(PRESETS.nli, PRESETS.nli);
  draft.labels[1].name = "implies";
  mergeInto(draft, draft.labels[4], draft.labels[1]);
  const { labels } = schemeOf(draft, true);
  assert.deepEqual([labels[1].formerly, labels[2].mirror, labels[4].merged_into], [["entails"], "implies", "implies"]);
});

test("the commonest labels get the keys, and those that have one keep it", () => {
  const labels = range(0, 13).map((at) => ({
    ...PRESETS.words.labels[0],
    name: `l${at}`,
    key: "ZXCVBN12345"[at] ?? "",
  }));
  const draft = draftOf({ ...PRESETS.words, labels }, { labels });
  keysByUse(
    draft,
    new Map([
      ["l12", 9],
      ["l1", 3],
    ]),
  );
  assert.equal(draft.labels.map(({ key }) => key || "-").join(""), "ZXCVBN1234--5");
});
