// Changes to the editor's state that can be undone, and undoing them.

/** Make a change that can be undone. */
export function change(state, { work, focus = null }) {
  const settled = { ...state, anchor: null, cursor: null, mode: state.mode === "share" ? "link" : state.mode };
  if (work === state.work) return { ...settled, focus };
  return { ...settled, work, focus, past: [...state.past, { work: state.work, focus: state.focus }], future: [] };
}

export const refuse = (state, hint) => ({ ...state, hint });

export function travel(state, from, to) {
  if (state[from].length === 0) return refuse(state, `Nothing to ${from === "past" ? "undo" : "redo"}.`);
  const left = { work: state.work, focus: state.focus };
  const arrived = { ...state, ...state[from].at(-1), anchor: null };
  return { ...arrived, [from]: state[from].slice(0, -1), [to]: [...state[to], left] };
}
