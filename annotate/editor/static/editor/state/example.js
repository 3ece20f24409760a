// A made-up pair that shows a scheme's labels at work.

import { admits, labelNamed, labels, scheme, startingFrom, usualScore } from "./labels.js";
import { range } from "./work.js";

// Each link is its tokens of sentence 1, those of sentence 2, and the SemEval type that it would have.
const EXAMPLES = {
  chunks: {
    sentences: ["A rusty ferry|left|on Monday|with two cranes", "A ferry|departed|on Friday"],
    links: [
      [[0, 1, 2], [0, 1], "SPE1"],
      [[3], [2], "EQUI"],
      [[4, 5], [3, 4], "SIMI"],
    ],
  },
  words: {
    sentences: ["The|old|ferry|left|at|dawn", "El|viejo|ferri|salió|al|amanecer"],
    links: range(0, 6).map((at) => [[at], [at], "EQUI"]),
  },
  runs: {
    sentences: ["We|has|shown|that|it|really|works", "We|have|shown|that|it|works|on|tides"],
    links: [
      [[1], [1], "EQUI"],
      [[5], []],
      [[], [6, 7]],
    ],
  },
};

/** As a task that the editor can begin from. */
export function example() {
  const { sentences, links } = EXAMPLES[scheme.links];
  const chunks = sentences.map((sentence) => sentence.split("|").map((chunk) => chunk.split(" ")));
  const [chunks1, chunks2] = chunks.map((some) => some.map((_, at) => some.slice(0, at).flat().length));
  const labelled = links.flatMap(([source, target, type], at) => {
    const fitting = labels.filter((label) => admits(label, { source, target }));
    const usual = [startingFrom(type), labelNamed(scheme.default), fitting[at % fitting.length]];
    const label = usual.find((each) => fitting.includes(each));
    return label ? [{ source, target, type: label.name, score: usualScore(label.name) }] : [];
  });
  return { pair: { tokens1: chunks[0].flat(), tokens2: chunks[1].flat() }, chunks1, chunks2, links: labelled };
}
