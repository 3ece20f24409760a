// From a link to the project's glossary. A manager's edge or mute holds at once, and anyone else's is a proposal.

import { sendWith } from "./commands.js";
import { button, byId, el, notice } from "./draw/dom.js";
import { evidenceFor } from "./state/suggestion.js";
import { isAligned, wordsOf } from "./state/work.js";

const FIELDS = ["start", "relation", "end"];
const field = (name) => byId(`edge-${name}`);

/** The commands, for a `desk` with the page's `api`, `config` and `workbench`. `tell(draw)` shows what came of one. */
export function edgeCommands(desk, tell) {
  const { api, config } = desk;
  const route = `projects/${config.project}/${config.manages ? "edges" : "proposals"}/`;

  async function send(edge) {
    const { id, text } = await api.post(route, edge);
    const [done, next] = config.manages
      ? [edge.muted ? "Muted" : "Added to the glossary", "Pairs that no one has seen get new suggestions."]
      : [edge.muted ? "Proposed for muting" : "Proposed", "A manager decides on the Knowledge page."];
    const undo = () => button(`unsay ${id}`, {}, "Undo");
    tell(() => notice("success", el("span", { class: "grow" }, `${done}: ${text}. ${next}`), undo()));
  }

  async function edge() {
    const { focus, tokens } = desk.workbench.state ?? {};
    if (!focus || !isAligned(focus)) return desk.workbench.say("Select a link first.");
    const [words1, words2] = [focus.source, focus.target].map((end, side) => wordsOf(tokens[side], end));
    const query = new URLSearchParams({ words1, words2, type: focus.type });
    const implied = await api.get(`projects/${config.project}/edges/implied/?${query}`);
    for (const name of FIELDS) field(name).value = implied[name];
    byId("edge").showModal();
  }

  function mute(at) {
    const { suggested, focus } = desk.workbench.state;
    const [start, relation, end] = evidenceFor(suggested, focus)[at].edges[0];
    return send({ start, relation, end, muted: true });
  }

  sendWith(byId("edge-form"), () => send(Object.fromEntries(FIELDS.map((name) => [name, field(name).value]))));
  return {
    edge,
    mute,
    swap: () => ([field("start").value, field("end").value] = [field("end").value, field("start").value]),
    unsay: (id) => api.delete(`${route}${id}/`).then(() => tell(null)),
  };
}
