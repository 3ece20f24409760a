// The list of keys, and the menu that M opens. `offered` tells which commands the page has.

import { CHOICE_KEYS, commands } from "../state/keys.js";
import { labels, linksWords, unit } from "../state/labels.js";
import { ascending } from "../state/work.js";
import { button, el, kbd } from "./dom.js";

function basics() {
  const keyed = labels.filter(({ key }) => key);
  const scores = ascending(labels.flatMap((label) => label.scores));
  const owners = scores.map((score) => [score, labels.filter((label) => label.scores.includes(score))]);
  const telling = owners
    .filter(([, some]) => some.length === 1)
    .map(([score, [only]]) => `. ${score} makes the link ${only.name}`);
  const oneSided = labels.some((label) => label.sides !== "both");
  return [
    [["Q", "W", "E", "…"], `Pick a ${unit()} of sentence 1, and select its link. Again: its other link`],
    [
      ["A", "S", "D", "…"],
      `Pick a ${unit()} of sentence 2. One from each sentence makes a link${linksWords() ? ", or removes it" : ""}`,
    ],
    [["P W"], `In a long sentence, a ${unit()} has the two keys that it shows`],
    [
      [`Shift+${unit()}`],
      "Add it to the selected link, or drop it. With no link selected, select a run, as dragging does",
    ],
    [
      keyed.map(({ key }) => key),
      keyed.map(({ name }) => name).join(", ") + (oneSided ? ". With words of one sentence selected, marks those" : ""),
    ],
    scores.length > 0 && [scores.map(String), `Score${telling.join("")}`],
    [CHOICE_KEYS, "A runner-up’s label at once. In adjudication, an annotator’s side"],
    [["←", "→", "↑", "↓"], `Move a cursor over the ${unit()}s. Space picks`],
  ].filter(Boolean);
}

const listed = (offered) => Object.entries(commands()).filter(([action]) => offered(action));
const inMenu = ([, { keys }]) => keys[0].startsWith("M ");

export function drawHelp(offered) {
  const rows = (entries) => entries.map(([, { keys, does }]) => [keys, does]);
  const all = listed(offered);
  const list = (entries) =>
    el(
      "dl",
      { class: "keys" },
      entries.map(([keys, does]) => [el("dt", {}, keys.map(kbd)), el("dd", {}, does)]),
    );
  return [list([...basics(), ...rows(all.filter((each) => !inMenu(each)))]), list(rows(all.filter(inMenu)))];
}

export function drawMenu(offered) {
  const item = ([action, { keys, does }]) => button(action, { class: "quiet" }, kbd(keys[0].slice(2)), does);
  return listed(offered).filter(inMenu).map(item);
}
