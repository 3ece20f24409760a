// The list of keys, and the menu that M opens. `offered` tells which commands the page has.

import { CHOICE_KEYS, COMMANDS, TYPE_KEYS } from "../state/keys.js";
import { button, el, kbd } from "./dom.js";

const BASICS = [
  [["Q", "W", "E", "…"], "Pick a chunk of sentence 1, and select its link. Again: its other link"],
  [["A", "S", "D", "…"], "Pick a chunk of sentence 2. One from each sentence makes a link"],
  [["Shift+chunk"], "Add the chunk to the selected link, or drop it"],
  [Object.values(TYPE_KEYS), Object.keys(TYPE_KEYS).join(", ")],
  [["1", "2", "3", "4", "5"], "Score. 5 makes the link EQUI"],
  [CHOICE_KEYS, "A runner-up’s type and score at once. In adjudication, an annotator’s side"],
  [["←", "→", "↑", "↓"], "Move a cursor over the chunks. Space picks"],
];

const commands = (offered) => Object.entries(COMMANDS).filter(([action]) => offered(action));
const inMenu = ([, { keys }]) => keys[0].startsWith("M ");

export function drawHelp(offered) {
  const rows = (entries) => entries.map(([, { keys, does }]) => [keys, does]);
  const all = commands(offered);
  const list = (entries) =>
    el(
      "dl",
      { class: "keys" },
      entries.map(([keys, does]) => [el("dt", {}, keys.map(kbd)), el("dd", {}, does)]),
    );
  return [list([...BASICS, ...rows(all.filter((each) => !inMenu(each)))]), list(rows(all.filter(inMenu)))];
}

export function drawMenu(offered) {
  const item = ([action, { keys, does }]) => button(action, { class: "quiet" }, kbd(keys[0].slice(2)), does);
  return commands(offered).filter(inMenu).map(item);
}
