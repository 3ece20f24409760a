// The editor on a page: it holds the state, turns keys and clicks into actions, and draws the result.

import { watchDrags } from "./dragging.js";
import { drawBoard } from "./draw/board.js";
import { byId, fill, kbd } from "./draw/dom.js";
import { drawHelp, drawMenu } from "./draw/help.js";
import { drawInspector, guidance } from "./draw/inspector.js";
import { describe } from "./draw/links.js";
import { cellAt, drawMatrix } from "./draw/matrix.js";
import { placesIn, restorePlaces, reveal, wantedIn } from "./draw/scrolling.js";
import { act, askingForLabel, isEdit, parse } from "./state/editor.js";
import { change } from "./state/history.js";
import { actionFor, commandFor, commands, keyName } from "./state/keys.js";
import { typeahead } from "./typeahead.js";

const VIEW = "ligature.view";
const REPEATABLE = /^(move|undo|redo)/;
/** No one reads a pair in this time, so an Enter that comes sooner is the second half of a double press. */
const UNSEEN_MS = 350;

export class Workbench {
  /** The state of the pair being edited, or null while there is none. */
  state = null;
  /** While the last action was to submit: when its outcome appeared. */
  #submitted = null;
  /** The state that is on screen. */
  #drawn = null;

  /**
   * `page.commands` holds the page's own actions by name. `page.edited(work)` hears of each change,
   * and `page.drawn()` of each drawing. `page.marks()` may add to the board's view, and `page.actionFor(key)`
   * may give a key another meaning.
   */
  constructor(page) {
    this.page = page;
    this.commands = {
      help: () => (fill(byId("key-list"), drawHelp(this.offered)), byId("help").showModal()),
      labels: typeahead(this),
      matrix: () => this.#switchView(),
      ...page.commands,
    };
    this.offered = (action) => isEdit(action) || parse(action)[0] in this.commands;
    for (const control of document.querySelectorAll("[data-key]")) {
      const { keys, does } = commands()[control.dataset.do];
      control.title = `${does} (${keys[0]})`;
      if (control.dataset.key === "shown") control.append(kbd(keys[0]));
    }
    document.addEventListener("keydown", (event) => this.#press(event));
    document.addEventListener("click", (event) => this.#click(event));
    watchDrags(byId("board"), (action) => this.run(action));
    addEventListener("resize", () => this.draw());
  }

  show(state) {
    if (this.#submitted !== null) this.#submitted = performance.now();
    this.state = state;
    this.draw();
  }

  /** Another pair is coming that no Enter asked for, so one that is already on its way must not submit it. */
  expectNewPair() {
    this.#submitted = performance.now();
  }

  /** Replace the work, as a step that can be undone. */
  replace(work, more = {}) {
    const { focus, ...rest } = more;
    this.#become({ ...change(this.state, { work, focus }), hint: "", ...rest });
  }

  say(hint) {
    if (this.state) this.show({ ...this.state, hint });
  }

  run(action) {
    if (action === "submit" && this.#submitted !== null && performance.now() - this.#submitted < UNSEEN_MS) return;
    const asking = action === "submit" && this.state && askingForLabel(this.state);
    if (asking) return this.show(asking);
    this.#submitted = action === "submit" ? performance.now() : null;
    if (isEdit(action)) return this.state && this.#become(act(this.state, action));
    const [name, ...given] = parse(action);
    if (this.state?.menu || this.state?.prefix) this.show(act(this.state, "close"));
    return this.commands[name]?.(...given);
  }

  draw() {
    const { state } = this;
    const held = document.activeElement;
    byId("workbench").hidden = !state;
    // The page goes first, as the board measures the room that is left for it.
    this.page.drawn();
    if (state) {
      const matrix = localStorage.getItem(VIEW) === "matrix";
      fill(byId("inspector"), drawInspector(state, !this.page.actionFor, this.offered));
      if (state.menu) fill(byId("menu"), drawMenu(this.offered));
      byId("menu").hidden = !state.menu;
      byId("guidance").textContent = guidance(state);
      byId("guidance").classList.toggle("refused", Boolean(state.hint));
      byId("spoken").textContent = state.focus ? describe(state.tokens, state.focus) : "";
      const control = (action) => byId("toolbar").querySelector(`[data-do="${action}"]`);
      control("undo").disabled = state.past.length === 0;
      control("redo").disabled = state.future.length === 0;
      control("matrix").setAttribute("aria-pressed", matrix);
      control("mode chunks")?.setAttribute("aria-pressed", state.mode === "chunks");
      this.#drawBoard(matrix ? drawMatrix : drawBoard);
    }
    if (!held.isConnected) document.querySelector(`button[data-do="${held.dataset.do}"]`)?.focus();
  }

  /** A new pair begins at its top. Within one, the board stays where it was unless the selection has moved. */
  #drawBoard(draw) {
    const [board, state, before] = [byId("board"), this.state, this.#drawn];
    const fresh = state.tokens[0] !== before?.tokens[0];
    const [places, layout] = [fresh ? [] : placesIn(board), board.className];
    if (fresh) scrollTo(0, 0);
    byId("workbench").style.setProperty("--above", `${byId("workbench").getBoundingClientRect().top + scrollY}px`);
    draw(board, { ...state, ...this.page.marks?.() });
    restorePlaces(board, places);
    const moved = ["focus", "anchor", "cursor", "prefix", "unfolded"].some((name) => state[name] !== before?.[name]);
    if (moved || layout !== board.className) reveal(board);
    if (!fresh && (state.cursor ?? state.anchor) && moved)
      wantedIn(board)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.#drawn = state;
  }

  #become(state) {
    const edited = state.work !== this.state.work;
    this.state = state;
    if (edited) this.page.edited(state.work);
    this.draw();
  }

  #switchView() {
    localStorage.setItem(VIEW, localStorage.getItem(VIEW) === "matrix" ? "links" : "matrix");
    this.draw();
  }

  #press(event) {
    // The focus leaves a dialog only a moment after it has closed.
    const target = event.target.closest("dialog:not([open])") ? document.body : event.target;
    if (
      ["Shift", "Control", "Alt", "AltGraph", "Meta"].includes(event.key) ||
      target.closest("input, textarea, select")
    )
      return;
    const key = keyName(event);
    const dialog = document.querySelector("dialog[open]");
    if (dialog) {
      if (!event.repeat && commands()[dialog.id]?.keys.includes(key)) dialog.close();
      return;
    }
    if (target.closest("#columns") && /^(ArrowUp|ArrowDown)$/.test(key)) return; // They scroll a long paragraph.
    const activates = ["Enter", "Space"].includes(key) && target.closest("button, a, summary");
    if (activates) return event.repeat && event.preventDefault();
    const action = this.#actionFor(key);
    if (!action || !this.offered(action) || (!this.state && isEdit(action))) return;
    event.preventDefault();
    if (!event.repeat || REPEATABLE.test(action)) this.run(action);
  }

  #actionFor(key) {
    const { state } = this;
    if (!state) return commandFor(key);
    const own = !state.menu && !state.prefix && !state.cursor && state.mode !== "chunks" && this.page.actionFor?.(key);
    return own || actionFor(state, key, byId("board").matches(".columns, .matrix"));
  }

  #click(event) {
    // A clicked button that kept the focus would take the next Enter for itself.
    if (event.detail > 0) event.target.closest("button, summary")?.blur();
    const cell = event.detail > 0 && cellAt(event);
    const action = cell ? `cell ${cell.join(" ")}` : event.target.closest("[data-do]")?.dataset.do;
    if (!action || (action === "menu" && this.state?.menu)) return this.state?.menu && this.run("close");
    if (event.detail > 1 && /^(submit|skip|take-up|remove|cell |type |unfold)/.test(action)) return;
    this.run(action.replace(/^pick/, event.shiftKey ? "group" : event.detail > 0 ? "click" : "pick"));
  }
}
