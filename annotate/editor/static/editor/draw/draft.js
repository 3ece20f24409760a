// The form for a scheme. Each control changes the draft in place, and then calls `page.changed` or `page.redraw`.

import { giveKey, keysOf, mergeInto, offeredIn, setMirror, setScores } from "../state/draft.js";
import { el, plural } from "./dom.js";

const SIDES = {
  both: "Words of both sentences",
  any: "Both sentences, or either alone",
  one: "Either sentence alone",
  first: "Sentence 1 alone",
  second: "Sentence 2 alone",
};
const UNITS = { chunks: "Chunks", words: "Words, many to many", runs: "Runs of words that changed" };

function on(element, event, listener) {
  element.addEventListener(event, () => listener(element));
  return element;
}

function text(page, owner, name, attributes) {
  return on(
    el("input", { value: owner[name], dir: "auto", autocomplete: "off", ...attributes }),
    "input",
    ({ value }) => {
      owner[name] = value;
      page.changed();
    },
  );
}

/** `options` lists `[value, text]`, and a value may be any object. */
function choice(page, options, chosen, choose, attributes) {
  const items = options.map(([value, name]) => el("option", { selected: value === chosen }, name));
  return on(el("select", attributes, items), "change", ({ selectedIndex }) =>
    page.redraw(choose(options[selectedIndex][0])),
  );
}

function ticks(page, legend, values, chosen, choose, id) {
  const toggled = (value) => values.filter((each) => chosen.includes(each) !== (each === value));
  const tick = (value) => {
    const box = el("input", { type: "checkbox", id: `${id}-${value}`, checked: chosen.includes(value) });
    return el(
      "label",
      {},
      on(box, "change", () => page.redraw(choose(toggled(value)))),
      ` ${value}`,
    );
  };
  return el("fieldset", { class: "row" }, el("legend", {}, legend), values.map(tick));
}

const field = (name, control) => el("div", {}, el("label", { for: control.id }, name), control);
const press = (page, name, change, attributes) =>
  on(el("button", { type: "button", class: "quiet", ...attributes }, name), "click", () => page.redraw(change()));
const among = (labels, none) => [[null, none], ...labels.map((label) => [label, label.name || "(no name yet)"])];

export function drawWhole(page, draft, { begun }) {
  const links = (unit) => Object.assign(draft, { links: unit, noali: draft.noali && unit === "chunks" });
  return [
    field("Name", text(page, draft, "name", { id: "scheme-name", maxlength: 60 })),
    field(
      "What is linked",
      choice(page, Object.entries(UNITS), draft.links, links, { id: "scheme-links", disabled: begun }),
    ),
    field(
      "A new link’s label",
      choice(
        page,
        among(offeredIn(draft), "Suggested, or left to choose"),
        draft.default,
        (label) => (draft.default = label),
        { id: "scheme-default" },
      ),
    ),
  ];
}

function drawSettings(page, draft, label, id, { types, colours }) {
  const others = offeredIn(draft).filter((other) => other !== label);
  const set = (name) => (value) => (label[name] = value);
  return el(
    "div",
    { class: "fields settings" },
    field("Goes on", choice(page, Object.entries(SIDES), label.sides, set("sides"), { id: `${id}-sides` })),
    field(
      "Colour",
      choice(page, [["", "Any"], ...colours.map((each) => [each, each])], label.colour, set("colour"), {
        id: `${id}-colour`,
      }),
    ),
    field(
      "With the sentences swapped",
      choice(page, among(others, "The same label"), label.mirror, (other) => setMirror(draft, label, other), {
        id: `${id}-mirror`,
      }),
    ),
    field(
      "Merge into",
      choice(page, among(others, "Keep it apart"), null, (other) => mergeInto(draft, label, other), {
        id: `${id}-merge`,
      }),
    ),
    ticks(page, "Scores", [1, 2, 3, 4, 5], label.scores, (scores) => setScores(draft, label, scores), `${id}-score`),
    ticks(
      page,
      "Suggested at once where the model finds these SemEval types",
      types,
      label.starts_from,
      set("starts_from"),
      `${id}-type`,
    ),
  );
}

export function drawLabel(page, draft, label, config) {
  const number = draft.labels.indexOf(label) + 1;
  const [id, named] = [`label-${number}`, (what) => `${what} of label ${number}`];
  if (label.merged_into) {
    const said = el("span", { class: "merged muted" }, `“${label.name}” is merged into “${label.merged_into.name}”.`);
    return el(
      "div",
      { class: "label-row" },
      said,
      press(page, "Separate", () => (label.merged_into = null), { id: `${id}-merge` }),
    );
  }
  const [used, open] = [config.uses.get(label.stored) ?? 0, page.open.has(label)];
  const keys = [["", "Key"], ...keysOf(draft).map((key) => [key, key])];
  const needed = used > 0 || draft.labels.some((other) => other.merged_into === label);
  return el(
    "div",
    { class: ["label-row", label.colour && `in-${label.colour}`] },
    text(page, label, "name", { id: `${id}-name`, "aria-label": named("Name"), placeholder: "Name", maxlength: 60 }),
    text(page, label, "description", {
      id: `${id}-description`,
      "aria-label": named("Description"),
      placeholder: "What it means",
      maxlength: 500,
    }),
    choice(page, keys, label.key, (key) => giveKey(draft, label, key), { id: `${id}-key`, "aria-label": named("Key") }),
    el("span", { class: "muted small number" }, used > 0 && plural(used, "pair")),
    press(page, open ? "Less" : "More", () => page.open[open ? "delete" : "add"](label), {
      id: `${id}-more`,
      "aria-expanded": `${open}`,
    }),
    press(page, "Delete", () => draft.labels.splice(number - 1, 1), {
      disabled: needed,
      title: needed && "It is in use. Rename it, or merge it under More.",
    }),
    open && drawSettings(page, draft, label, id, config),
  );
}

export function drawModifier(page, draft, modifier) {
  const number = draft.modifiers.indexOf(modifier) + 1;
  const attributes = (what, maxlength) => ({
    id: `modifier-${number}-${what.toLowerCase()}`,
    "aria-label": `${what} of modifier ${number}`,
    placeholder: what,
    maxlength,
  });
  return el(
    "div",
    { class: "label-row" },
    text(page, modifier, "name", attributes("Name", 60)),
    text(page, modifier, "description", attributes("Description", 500)),
    press(page, "Delete", () => draft.modifiers.splice(number - 1, 1)),
  );
}
