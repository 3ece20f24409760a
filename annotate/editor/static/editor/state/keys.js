// Which action a key stands for.

import { runnersUp, scoreFor } from "./suggestion.js";
import { currentChunk } from "./editor.js";
import { STARTS, countChunks, tokensIn } from "./work.js";

// Each sentence has a row of the keyboard, and a long one goes on from the far end of the other's row.
const CHUNK_KEYS = ["QWERTYUIOPLKJHGFDSA", "ASDFGHJKLPOIUYTREWQ"];
export const TYPE_KEYS = { EQUI: "Z", OPPO: "X", SPE1: "C", SPE2: "V", SIMI: "B", REL: "N" };
export const CHOICE_KEYS = ["6", "7", "8", "9"];
const MOST_OFFERS = 6;

/** Each command's keys, of which the first is shown on its button. "M F" is M, then F. */
export const COMMANDS = {
  submit: { keys: ["Enter"], does: "Submit, and open the next pair" },
  "next 1": { keys: ["Space"], does: "Next link, the most doubtful first" },
  "next -1": { keys: ["Shift+Space"], does: "Previous link" },
  remove: { keys: ["Backspace", "Delete"], does: "Remove the link" },
  escape: { keys: ["Escape"], does: "Let go of the chunk, or leave a mode" },
  undo: { keys: ["Ctrl+Z"], does: "Undo" },
  redo: { keys: ["Ctrl+Y", "Ctrl+Shift+Z"], does: "Redo" },
  guidelines: { keys: ["0"], does: "Guidelines" },
  help: { keys: ["?"], does: "This list" },
  menu: { keys: ["M"], does: "Menu of the commands that begin with M" },
  "modify FACT": { keys: ["M F"], does: "FACT on or off" },
  "modify POL": { keys: ["M P"], does: "POL on or off" },
  "mode group": { keys: ["M G"], does: "Add or drop several chunks" },
  "mode share": { keys: ["M A"], does: "Another link for a linked chunk" },
  "mode chunks": { keys: ["M S"], does: "Split and merge chunks" },
  merge: { keys: ["M J"], does: "Merge the chunk with the next" },
  resuggest: { keys: ["M R"], does: "New suggestion on these chunks" },
  edge: { keys: ["M E"], does: "Put the link's terms in the glossary" },
  matrix: { keys: ["M V"], does: "Matrix view on or off" },
  skip: { keys: ["M K"], does: "Skip the pair" },
  flag: { keys: ["M L"], does: "Flag the pair" },
  comments: { keys: ["M C"], does: "Comments" },
  revisions: { keys: ["M H"], does: "History of revisions" },
  earlier: { keys: ["M B", "PageUp"], does: "Back to an earlier pair" },
  later: { keys: ["M N", "PageDown"], does: "On to a later pair" },
};

const FIXED = new Map([
  ...Object.entries(COMMANDS).flatMap(([action, { keys }]) => keys.map((key) => [key, action])),
  ...Object.entries(TYPE_KEYS).map(([type, key]) => [key, `type ${type}`]),
  ...[1, 2, 3, 4, 5].map((score) => [`${score}`, `score ${score}`]),
]);
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, 0], ArrowDown: [1, 0] };
const COLUMN_ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [1, 0], ArrowRight: [1, 0] };

/**
 * A key press by name, such as "Shift+Q". A Latin letter is the letter typed, wherever the layout puts it.
 * Other scripts' letters and the digits go by position, which is what those keyboards print on them.
 */
export function keyName({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
  if (key === "?" || key === "؟") return "?";
  if (altKey) return "";
  const control = ctrlKey || metaKey ? "Ctrl+" : "";
  const digit = /^Digit(\d)$/.exec(code)?.[1] ?? /^\d$/.exec(key)?.[0];
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : undefined;
  if (digit && !letter) return control + digit;
  const name = letter ?? /^Key([A-Z])$/.exec(code)?.[1] ?? (key === " " ? "Space" : key);
  return `${control}${shiftKey ? "Shift+" : ""}${name}`;
}

export const keyOfChunk = ({ side, index }) => CHUNK_KEYS[side][index];

/** Where a long pair has two chunks on one key, sentence 1 has it, until one of its chunks waits for a partner. */
export function chunkForKey({ work, anchor, cursor, mode }, key) {
  const turn = cursor?.side ?? (anchor && mode !== "chunks" ? 1 - anchor.side : (anchor?.side ?? 0));
  const chunks = [turn, 1 - turn].map((side) => ({ side, index: CHUNK_KEYS[side].split("").indexOf(key) }));
  return chunks.find(({ side, index }) => index >= 0 && index < countChunks(work, side));
}

/** The likeliest other labels for the focused link, each with the one key that gives it. */
export function offers({ suggested, focus }) {
  const spare = [...CHOICE_KEYS];
  const keyFor = ({ type, score }) => {
    if (type === focus.type) return `${score}`;
    return score === scoreFor(suggested, focus, type) ? TYPE_KEYS[type] : spare.shift();
  };
  const labels = focus ? runnersUp(suggested, focus).slice(0, MOST_OFFERS) : [];
  return labels.map((label) => ({ ...label, key: keyFor(label) })).filter((label) => label.key);
}

/** While boundaries are edited, a digit cuts the current chunk after that many words. */
function boundaryAction(state, key) {
  const chunk = currentChunk(state);
  if (key === "Backspace") return `boundary ${chunk.side} ${state.work[STARTS[chunk.side]][chunk.index]}`;
  if (key === "Delete") return "merge";
  if (key === "Enter") return "escape";
  if (!/^[1-9]$/.test(key)) return undefined;
  const token = tokensIn(state.work, state.tokens, chunk)[key];
  return token ? `boundary ${chunk.side} ${token}` : "close";
}

/** `upright` says that the sentences run down the screen, which turns the arrows. */
export function actionFor(state, key, upright = false) {
  if (state.menu) return FIXED.get(`M ${key}`) ?? "close";
  const cut = state.mode === "chunks" && boundaryAction(state, key);
  if (cut) return cut;
  const arrow = (upright ? COLUMN_ARROWS : ARROWS)[key];
  if (arrow) return `move ${arrow.join(" ")}`;
  const plain = key.replace("Shift+", "");
  const chunk = plain === "Space" ? state.cursor : chunkForKey(state, plain);
  if (chunk) return `${plain === key ? "pick" : "group"} ${chunk.side} ${chunk.index}`;
  const offer = CHOICE_KEYS.includes(key) && offers(state).find((each) => each.key === key);
  return offer ? `label ${offer.type} ${offer.score}` : FIXED.get(key);
}
