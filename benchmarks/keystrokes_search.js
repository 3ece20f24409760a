// The fewest key presses from a suggestion to gold, searched over the editor's own keys and state changes.
//
// As a program it reads lines of JSON `{task, gold}` and answers each with its keys, or null where it finds no way.
// It follows only edits that bring the work nearer to gold, so a count can be too high, but never too low.

import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { act, begin, isEdit } from "../annotate/editor/static/editor/state/editor.js";
import { CHOICE_KEYS, actionFor, codesOf } from "../annotate/editor/static/editor/state/keys.js";
import { labels, linksWords, useScheme } from "../annotate/editor/static/editor/state/labels.js";
import * as reading from "../annotate/editor/static/editor/state/work.js";

const { ENDS, SIDES, STARTS, chunksIn, chunksOf, isAligned, loadWork, meaningOf, neededStarts, touches } = reading;

/** How many states are followed for each number of presses. */
const WIDTH = 12;
const labelKeys = () => [...labels.map(({ key }) => key), "1", "2", "3", "4", ...CHOICE_KEYS];
const keysOf = (work, { side, index }) => [...codesOf(work, side)[index]].join(" ");

/** Shift and the M that opens the menu are presses like any other. */
export const presses = (keys) => keys.join(" ").split(/[ +]/).filter(Boolean).length;

const without = (links, others) => {
  const meanings = new Set(others.map(meaningOf));
  return links.filter((link) => !meanings.has(meaningOf(link)));
};
const unshared = (some, others) => some.filter((each) => !others.includes(each)).length;
const apart = (some, others) => unshared(some, others) + unshared(others, some);

function lackingStarts({ work, tokens }, gold) {
  const lacking = (side) => unshared(neededStarts(gold.links, side, tokens[side].length), work[STARTS[side]]);
  return lacking(0) + lacking(1);
}

/** A rough count of the presses still needed, which is 0 only at gold. */
function distance(state, gold) {
  const spare = without(state.work.links, gold.links);
  const gap = (link, goal) =>
    3 * (apart(link.source, goal.source) + apart(link.target, goal.target)) +
    2 * apart(link.modifiers, goal.modifiers) +
    2 * (link.type !== goal.type) +
    (link.score !== goal.score);
  let total = 1000 * lackingStarts(state, gold);
  for (const goal of without(gold.links, state.work.links)) {
    const afresh = 3 * (goal.source.length + goal.target.length) + 2 * goal.modifiers.length + 4;
    const near = spare.filter(
      (link) => touches(link, goal) && isAligned(link) === isAligned(goal) && gap(link, goal) < afresh,
    );
    const [nearest] = near.sort((a, b) => gap(a, goal) - gap(b, goal));
    total += nearest ? gap(nearest, goal) : afresh;
    if (nearest) spare.splice(spare.indexOf(nearest), 1);
  }
  return total + 2 * spare.length;
}

/** The keys that could be of use on this work. */
function usefulKeys(state, gold) {
  const { work } = state;
  const cutting = lackingStarts(state, gold) > 0;
  const wrong = [...without(work.links, gold.links), ...without(gold.links, work.links)];
  const chunks = SIDES.flatMap((side) =>
    cutting ? chunksOf(work, side) : wrong.flatMap((link) => chunksIn(work, link, side)),
  );
  const letters = [...new Set(chunks.map((chunk) => keysOf(work, chunk)))];
  const keys = ["Escape", "Space", ...letters];
  if (cutting) return [...keys, "M S", ..."123456789"];
  const tokens = ENDS.map((end) => gold.links.flatMap((link) => link[end]));
  if (tokens.some((side) => new Set(side).size < side.length)) keys.push("M A");
  if (wrong.some((link) => link.modifiers.length)) keys.push("M F", "M P");
  return [...keys, "Backspace", ...labelKeys(), ...letters.map((key) => `Shift+${key}`)];
}

function press(state, keys) {
  return keys.split(" ").reduce((before, key) => {
    const action = actionFor(before, key);
    return action && isEdit(action) ? act(before, action) : before;
  }, state);
}

const selectionOf = ({ work, focus, anchor, cursor, mode }) =>
  JSON.stringify([work.links.indexOf(focus), anchor, cursor, mode]);

/** Every single edit that can be made next, with the keys that select for it and make it. */
function* edits(start, gold) {
  const keys = usefulKeys(start, gold);
  const cheapest = new Map([[selectionOf(start), 0]]);
  const selections = [{ state: start, path: [] }];
  for (const { state, path } of selections) {
    for (const key of keys) {
      const step = { state: press(state, key), path: [...path, key] };
      if (step.state.work !== start.work) yield step;
      else if (!(cheapest.get(selectionOf(step.state)) <= presses(step.path))) {
        cheapest.set(selectionOf(step.state), presses(step.path));
        selections.push(step);
      }
    }
  }
}

/** The keys that turn the task's links into gold's and submit them. */
export function shortestKeys(task, alignment) {
  const gold = loadWork(alignment);
  const first = begin(task);
  const byPresses = [[{ state: first, path: [], left: distance(first, gold) }]];
  const seen = new Set();
  for (let count = 0; count < byPresses.length; count++) {
    let followed = 0;
    for (const { state, path, left } of (byPresses[count] ?? []).sort((a, b) => a.left - b.left)) {
      if (left === 0) return [...path, ...(state.mode === "chunks" ? ["Escape"] : []), "Enter"];
      const name = JSON.stringify(state.work) + selectionOf(state);
      if (seen.has(name)) continue;
      seen.add(name);
      for (const step of edits(state, gold)) {
        const next = { state: step.state, path: [...path, ...step.path], left: distance(step.state, gold) };
        if (next.left < left) (byPresses[presses(next.path)] ??= []).push(next);
      }
      if (++followed === WIDTH) break;
    }
  }
  return null;
}

/**
 * The same for word links, where there are too many edits to search. It takes, each time, the keys that mend the most
 * for each press: Space and Backspace on a wrong link, Shift and a word, or two words, one of which may be a run.
 */
export function wordKeys(task, alignment) {
  const gold = loadWork(alignment);
  const faults = ({ work }) => [...without(gold.links, work.links), ...without(work.links, gold.links)];
  const path = [];
  for (let state = begin(task); faults(state).length > 0;) {
    const [wrong, before] = [faults(state), state];
    const key = (link, side) => keysOf(before.work, { side, index: link[ENDS[side]][0] });
    const tries = [0, 1, 2].map((spaces) => `${"Space ".repeat(spaces)}Backspace`);
    for (const link of wrong) {
      for (const side of SIDES) {
        const [one, other] = [key(link, side), key(link, 1 - side)];
        const fellows = wrong.filter((each) => key(each, 1 - side) === other && each !== link);
        tries.push(`${one} ${other}`, `${one} Backspace`, `Shift+${one}`);
        tries.push(...fellows.map((each) => `${one} Shift+${key(each, side)} ${other}`));
      }
    }
    const worth = (keys) => (wrong.length - faults(press(before, keys)).length) / presses([keys]);
    const [best] = [...new Set(tries)].map((keys) => [keys, worth(keys)]).reduce((a, b) => (b[1] > a[1] ? b : a));
    state = press(state, best);
    path.push(best);
  }
  return [...path, "Enter"];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for await (const line of createInterface({ input: process.stdin })) {
    const { task, gold } = JSON.parse(line);
    useScheme(task.scheme);
    console.log(JSON.stringify((linksWords() ? wordKeys : shortestKeys)(task, gold)));
  }
}
