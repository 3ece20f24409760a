// What adjudicators and managers do to a pair beside editing its gold.

import { sendWith } from "./commands.js";
import { commentDialog } from "./comments.js";
import { goldsOf, isWithdrawn } from "./draw/adjudication.js";
import { drawVersions } from "./draw/comparison.js";
import { byId } from "./draw/dom.js";
import { tokensOf } from "./state/work.js";

const isDecided = ({ gold }) => ["adjudicated", "majority", "imported"].includes(gold?.origin);

/** Shows the buttons that apply to the pair. */
export function drawPairTools(inspection) {
  const live = inspection && !isWithdrawn(inspection);
  const offered = {
    golds: inspection?.earlier_golds.length > 0,
    drop: live && isDecided(inspection),
    another: live && inspection.planned > 0 && inspection.state !== "open" && !isDecided(inspection),
    fewer: live && inspection.state === "open" && inspection.planned > Math.max(placesTaken(inspection), 1),
    pin: inspection?.state === "gold",
    text: inspection && inspection.state !== "replaced",
    exclude: inspection && inspection.state !== "replaced",
  };
  for (const control of document.querySelectorAll(".for-pair")) control.hidden = !offered[control.dataset.do];
  if (byId("exclude")) byId("exclude").textContent = inspection?.state === "excluded" ? "Include again" : "Exclude";
}

const placesTaken = ({ annotations }) =>
  annotations.filter(({ kind, status }) => kind === "planned" && ["draft", "submitted"].includes(status)).length;

/**
 * The commands, for a `desk` with the page's `api`, `config` and current `inspection`. `desk.show(inspection)` draws
 * the pair anew, and `desk.done(inspection)` does so unless the page goes on to the next dispute.
 */
export function pairCommands(desk) {
  const { api, config } = desk;
  const openComments = commentDialog(api, config.owner);
  const route = (end = "") => `pairs/${desk.inspection.pair.id}/${end}`;
  const onGold = (action, more) => api.post(route(`gold/${action}/`), { base: desk.inspection.version, ...more });
  const plan = async (planned) => desk.done(await api.put(route("planned/"), { planned }));
  const reload = async () => {
    desk.show(await api.get(route()));
    desk.recount();
  };

  function comment(id, returning) {
    const annotation = desk.inspection.annotations.find((each) => each.id === id);
    const { user } = annotation;
    byId("comments-title").textContent = returning ? `Send back to ${user}` : `Comments on ${user}’s work`;
    byId("comment-send").textContent = returning ? "Send back" : "Add comment";
    byId("drop-gold").closest("label").hidden = !(returning && isDecided(desk.inspection));
    const send = async (text) => {
      if (!returning) return api.post(`annotations/${id}/comments/`, { text }).then(reload);
      await desk.done(await api.post(`annotations/${id}/send-back/`, { text, drop_gold: byId("drop-gold").checked }));
    };
    openComments(annotation, { send, resolved: reload });
  }

  function editText() {
    for (const name of ["text1", "text2"]) byId(name).value = desk.inspection.pair[name];
    byId("fix-text").showModal();
  }

  async function fixText() {
    const fixed = await api.post(route("text/"), { text1: byId("text1").value, text2: byId("text2").value });
    location.assign(`/pairs/${fixed.pair.id}/`);
  }

  function golds() {
    byId("golds").showModal();
    drawVersions(byId("gold-list"), tokensOf(desk.inspection.pair), goldsOf(desk.inspection));
  }

  if (config.manages) sendWith(byId("text-form"), fixText);
  return {
    comment: (id) => comment(id, false),
    return: (id) => comment(id, true),
    text: editText,
    pin: () => location.assign(`${config.editGuidelines}?${new URLSearchParams({ pin: desk.inspection.pair.key })}`),
    golds,
    reload,
    restore: async (gold) => {
      byId("golds").close();
      const restored = await onGold("restore", { gold });
      desk.forget();
      await desk.done(restored);
    },
    keep: async () => desk.done(await onGold("keep")),
    drop: async () => desk.done(await onGold("drop")),
    another: () => plan(desk.inspection.planned + 1),
    fewer: () => plan(desk.inspection.planned - 1),
    exclude: async () =>
      desk.done(await api.put(route("excluded/"), { excluded: desk.inspection.state !== "excluded" })),
    unflag: (id) => api.put(`annotations/${id}/flag/`, { flagged: false }).then(reload),
  };
}
