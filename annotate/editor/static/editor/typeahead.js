// The dialog that finds a label by its name, for a scheme with more labels than keys.

import { button, byId, el, fill, kbd } from "./draw/dom.js";
import { toLabel } from "./state/editor.js";
import { admits, asWord, colourOf, labels } from "./state/labels.js";

const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** Names that are or begin with what was typed come first, then those that hold it, and then descriptions that do. */
function matching(typed, link) {
  const wanted = plain(typed.trim());
  const rank = (label) => {
    const [name, description] = [label.name, label.description].map(plain);
    return [name === wanted, name.startsWith(wanted), name.includes(wanted), description.includes(wanted)].indexOf(
      true,
    );
  };
  return labels.filter((label) => admits(label, link) && rank(label) >= 0).sort((a, b) => rank(a) - rank(b));
}

/** Returns the command that opens it. */
export function typeahead(workbench) {
  const [dialog, field, list] = ["labels", "label-name", "label-list"].map(byId);
  let chosen = 0;

  function draw() {
    const option = ({ name, description, key }, at) => {
      const attributes = { class: ["option", colourOf({ type: name })], "aria-current": at === chosen && "true" };
      return button(`type ${asWord(name)}`, attributes, el("b", {}, name), el("small", {}, description), kbd(key));
    };
    const found = matching(field.value, toLabel(workbench.state));
    fill(list, found.length ? found.map(option) : el("p", { class: "muted" }, "No label has that in its name."));
    list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  field.addEventListener("input", () => draw((chosen = 0)));
  field.addEventListener("keydown", (event) => {
    const options = list.querySelectorAll("button");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Enter") || options.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    if (step) draw((chosen = (chosen + step + options.length) % options.length));
    else options[chosen].click();
  });
  list.addEventListener("click", (event) => event.target.closest("button") && dialog.close());

  return () => {
    if (!workbench.state || !toLabel(workbench.state)) return workbench.say("Select a link first.");
    [field.value, chosen] = ["", 0];
    dialog.showModal();
    draw();
  };
}
