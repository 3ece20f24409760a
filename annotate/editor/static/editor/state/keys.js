// Which action a key stands for.

import { applies, currentChunk } from "./editor.js";
import { asWord, labelNamed, labels, linksChunks, scheme } from "./labels.js";
import { runnersUp, scoreFor } from "./suggestion.js";
import { SIDES, STARTS, countChunks, directionOf, range, tokensIn } from "./work.js";

// Each sentence has a row of the keyboard. Up to 19 chunks go on from the far end of the other's row. With more, or
// with words, the last keys of the row each begin a code of two.
const ROWS = ["QWERTYUIOP", "ASDFGHJKL"];
const BOTH_ROWS = [[..."QWERTYUIOPLKJHGFDSA"], [..."ASDFGHJKLPOIUYTREWQ"]];
const SECOND_KEYS = "QWERTYUIOPASDFGHJKLZXCVBNM123456789";
export const CHOICE_KEYS = ["6", "7", "8", "9"];
const MOST_OFFERS = 6;

/** Each command's keys, of which the first is shown on its button. "M F" is M, then F. */
const COMMANDS = {
  submit: { keys: ["Enter"], does: "Submit, and open the next pair" },
  "next 1": { keys: ["Space"], does: "Next link, the most doubtful first" },
  "next -1": { keys: ["Shift+Space"], does: "Previous link" },
  remove: { keys: ["Backspace", "Delete"], does: "Remove the link" },
  escape: { keys: ["Escape"], does: "Let go of what is picked, or leave a mode" },
  undo: { keys: ["Ctrl+Z"], does: "Undo" },
  redo: { keys: ["Ctrl+Y", "Ctrl+Shift+Z"], does: "Redo" },
  guidelines: { keys: ["0"], does: "Guidelines" },
  help: { keys: ["?"], does: "This list" },
  menu: { keys: ["M"], does: "Menu of the commands that begin with M" },
  labels: { keys: ["/", "M W"], does: "Find a label by typing its name" },
  "mode group": { keys: ["M G"], does: "Add to the link, or drop from it" },
  "mode share": { keys: ["M A"], does: "Another link for a linked chunk" },
  "mode chunks": { keys: ["M S"], does: "Split and merge chunks" },
  merge: { keys: ["M J"], does: "Merge the chunk with the next" },
  resuggest: { keys: ["M R"], does: "New suggestion for this pair" },
  edge: { keys: ["M E"], does: "Put the link's terms in the glossary" },
  unfold: { keys: ["M U"], does: "Show or fold away identical text" },
  matrix: { keys: ["M V"], does: "Matrix view on or off" },
  skip: { keys: ["M K"], does: "Skip the pair" },
  flag: { keys: ["M L"], does: "Flag the pair" },
  comments: { keys: ["M C"], does: "Comments" },
  revisions: { keys: ["M H"], does: "History of revisions" },
  earlier: { keys: ["M B", "PageUp"], does: "Back to an earlier pair" },
  later: { keys: ["M N", "PageDown"], does: "On to a later pair" },
};

/** By action: the commands that the scheme has a use for, its modifiers' first. */
export function commands() {
  const modifiers = scheme.modifiers.map(({ name, key }) => [
    `modify ${asWord(name)}`,
    { keys: [`M ${key}`], does: `${name} on or off` },
  ]);
  return Object.fromEntries([...modifiers, ...Object.entries(COMMANDS)].filter(([action]) => applies(action)));
}

export const commandFor = (key) => Object.entries(commands()).find(([, { keys }]) => keys.includes(key))?.[0];

function labelAction(key) {
  const label = key && labels.find((each) => each.key === key);
  if (label) return `type ${asWord(label.name)}`;
  return labels.some(({ scores }) => scores.map(String).includes(key)) ? `score ${key}` : undefined;
}

export const labelling = ({ type, score }) => `label ${asWord(type)} ${score ?? ""}`.trim();

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, 0], ArrowDown: [1, 0] };
const COLUMN_ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [1, 0], ArrowRight: [1, 0] };

/**
 * A key press by name, such as "Shift+Q". A Latin letter is the letter typed, wherever the layout puts it.
 * Other scripts' letters and the digits go by position, which is what those keyboards print on them.
 */
export function keyName({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
  if (key === "?" || key === "؟") return "?";
  if (key === "/" && !ctrlKey && !metaKey) return "/";
  if (altKey) return "";
  const control = ctrlKey || metaKey ? "Ctrl+" : "";
  const digit = /^Digit(\d)$/.exec(code)?.[1] ?? /^\d$/.exec(key)?.[0];
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : undefined;
  if (digit && !letter) return control + digit;
  const name = letter ?? /^Key([A-Z])$/.exec(code)?.[1] ?? (key === " " ? "Space" : key);
  return `${control}${shiftKey ? "Shift+" : ""}${name}`;
}

const known = new Map();

/** The keys of each chunk of a sentence: one for as many as can be, and two for the rest. */
export function codesOf(work, side) {
  if (linksChunks() && SIDES.every((each) => countChunks(work, each) <= BOTH_ROWS[each].length))
    return BOTH_ROWS[side].slice(0, countChunks(work, side));
  const [row, count] = [ROWS[side], countChunks(work, side)];
  const singles = row.length - Math.max(0, Math.ceil((count - row.length) / (SECOND_KEYS.length - 1)));
  const double = (at) => row[singles + Math.floor(at / SECOND_KEYS.length)] + SECOND_KEYS[at % SECOND_KEYS.length];
  const name = `${side} ${count}`;
  if (!known.has(name))
    known.set(
      name,
      range(0, count).map((at) => (at < singles ? row[at] : double(at - singles))),
    );
  return known.get(name);
}

/** Where two chunks have one key, sentence 1 has it, until one of its chunks waits for a partner. */
export function sidesInTurn({ anchor, cursor, mode }) {
  const turn = cursor?.side ?? (anchor && mode !== "chunks" ? 1 - anchor.side : (anchor?.side ?? 0));
  return [turn, 1 - turn];
}

/** Shift with either of a chunk's keys adds it to the link, or drops it. */
function chunkAction(state, key) {
  const { work, prefix } = state;
  const plain = key.replace("Shift+", "");
  const [typed, shifted] = [(prefix?.key ?? "") + plain, plain !== key || prefix?.shifted];
  for (const side of plain.length === 1 ? sidesInTurn(state) : []) {
    const codes = codesOf(work, side);
    if (codes.includes(typed)) return `${shifted ? "group" : "pick"} ${side} ${codes.indexOf(typed)}`;
    if (codes.some((code) => code.startsWith(typed))) return `prefix ${typed} ${Number(Boolean(shifted))}`;
  }
  return undefined;
}

/** The likeliest other labels for the focused link, each with the one key that gives it. */
export function offers({ suggested, focus }) {
  const spare = [...CHOICE_KEYS];
  const keyFor = ({ type, score }) => {
    if (type === focus.type) return `${score}`;
    return (score === scoreFor(suggested, focus, type) && labelNamed(type).key) || spare.shift();
  };
  // A label that the model did not weigh is worth offering only to spare a second key for its score.
  const others = focus ? runnersUp(suggested, focus).filter(({ guessed, score }) => !guessed || score !== null) : [];
  return others
    .slice(0, MOST_OFFERS)
    .map((label) => ({ ...label, key: keyFor(label) }))
    .filter((label) => label.key);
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
  if (state.menu) return commandFor(`M ${key}`) ?? "close";
  if (state.prefix) return chunkAction(state, key) ?? "close";
  const cut = state.mode === "chunks" && boundaryAction(state, key);
  if (cut) return cut;
  const [across, along] = (upright ? COLUMN_ARROWS : ARROWS)[key] ?? [];
  const backwards = !upright && directionOf(state.tokens[(state.cursor ?? currentChunk(state)).side]) === "rtl";
  if (along !== undefined) return `move ${across} ${backwards ? 0 - along : along}`;
  if (state.cursor && key.endsWith("Space"))
    return `${key === "Space" ? "pick" : "group"} ${state.cursor.side} ${state.cursor.index}`;
  const offer = CHOICE_KEYS.includes(key) && offers(state).find((each) => each.key === key);
  return offer ? labelling(offer) : (chunkAction(state, key) ?? labelAction(key) ?? commandFor(key));
}
