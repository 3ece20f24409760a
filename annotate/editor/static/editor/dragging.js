// Dragging over a board: along a sentence to select a run, or from one sentence to the other to link.

const chunkAt = (board, { clientX, clientY }) => {
  const chunk = document.elementFromPoint(clientX, clientY)?.closest("[data-chunk]");
  return chunk && board.contains(chunk) ? chunk.dataset.chunk.split(" ").map(Number) : null;
};

/** `run(action)` hears of a drag that has ended. A finger scrolls, and selects a run by tapping along it. */
export function watchDrags(board, run) {
  let [start, end] = [null, null];
  const moved = () => `${start}` !== `${end}`;

  function mark() {
    for (const chunk of board.querySelectorAll("[data-chunk]")) {
      const [side, index] = chunk.dataset.chunk.split(" ").map(Number);
      const isAt = (place) => side === place[0] && index === place[1];
      const between = () => side === start[0] && side === end[0] && (index - start[1]) * (index - end[1]) <= 0;
      chunk.classList.toggle("dragged", Boolean(start) && moved() && (isAt(start) || isAt(end) || between()));
    }
  }

  board.addEventListener("pointerdown", (event) => {
    start = end = event.button === 0 && event.pointerType !== "touch" ? chunkAt(board, event) : null;
  });
  document.addEventListener("pointermove", (event) => {
    const over = start && chunkAt(board, event);
    if (over && `${over}` !== `${end}`) mark((end = over));
  });
  document.addEventListener("pointercancel", () => mark((start = end = null)));
  document.addEventListener("pointerup", (event) => {
    const name = start && (start[0] !== end[0] ? "drag" : event.shiftKey ? "group" : "pick");
    const action = moved() && `${name} ${start.join(" ")} ${end[1]}`;
    start = end = null;
    if (!action) return;
    // The browser may follow with a click on what lies around both ends, which would let go of them.
    const swallow = (click) => click.stopPropagation();
    addEventListener("click", swallow, { capture: true });
    setTimeout(() => removeEventListener("click", swallow, { capture: true }));
    // The chunk that the drag began on would take the next Enter for itself.
    document.activeElement.blur();
    run(action);
  });
}
