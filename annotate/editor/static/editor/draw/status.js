// What the annotating page says around the editor: whether work is saved, and why a pair or the queue is as it is.

import { labels } from "../state/labels.js";
import { loadWork, tokensOf } from "../state/work.js";
import { drawComments } from "./comments.js";
import { drawTwo } from "./comparison.js";
import { button, byId, el, notice, percent, plural } from "./dom.js";
import { command } from "./inspector.js";

export function drawSaveState(outbox, task) {
  const unsent = outbox.entries.length > 0;
  const [state, text] = (outbox.entries.some((entry) => entry.stuck) && ["stuck", "Not saved"]) ||
    (unsent && outbox.trouble && [outbox.trouble.kind, "Kept in this browser"]) ||
    (unsent && ["saving", "Saving…"]) ||
    (outbox.elsewhere > 0 && ["elsewhere", "Another tab has unsaved work"]) || [
      "saved",
      task?.revision === 0 ? "No changes yet" : "Saved",
    ];
  const badge = byId("save-state");
  badge.dataset.state = state;
  badge.className = `badge ${{ saved: "done", saving: "", stuck: "error" }[state] ?? "warning"}`;
  badge.textContent = text;
}

export function signInLink(config) {
  return el("a", { href: config.signIn, target: "_blank" }, `Sign in again as ${config.username}`);
}

function refusalNotice({ number, id, project, key, stuck }, config, task) {
  const open = project === config.project && id !== task?.id && button(`open ${id}`, {}, "Open it");
  const text = el("span", { class: "grow" }, `Your edits to pair ${key} were not saved. ${stuck.message}`);
  return notice("error", text, open, button(`discard ${number}`, {}, "Discard them"));
}

export function outboxNotices(outbox, config, task) {
  const kept = `Your work on ${plural(outbox.entries.length, "pair")} is kept in this browser, and will be sent by itself.`;
  const trouble = outbox.entries.length > 0 && outbox.trouble;
  return [
    trouble && notice("warning", `${trouble.message} ${kept}`, trouble.kind === "signed-out" && signInLink(config)),
    outbox.entries
      .filter((entry) => entry.stuck?.kind === "refused")
      .map((entry) => refusalNotice(entry, config, task)),
  ];
}

export function taskNotices(task, config, editing) {
  const fromOthers = task.comments.filter((comment) => comment.author !== config.username);
  const say = (id, tone, ...content) => Object.assign(notice(tone, ...content), { id });
  const withdrawal = {
    excluded: "excluded this pair",
    replaced: "corrected this pair’s text, so it will be asked for afresh",
  };
  return [
    task.withdrawn &&
      say(
        "withdrawn",
        "warning",
        el(
          "span",
          { class: "grow" },
          `A manager has ${withdrawal[task.withdrawn]}. Your work on it is kept, and you need not finish it.`,
        ),
        button("advance", {}, "Next pair"),
      ),
    task.blind &&
      editing &&
      say(
        "blind",
        "",
        "This pair has no suggestion, on purpose. A random share of pairs is served blind, to measure how far suggestions sway people.",
      ),
    task.practice &&
      editing &&
      say(
        "practice",
        "",
        `Practice pair ${task.practice.number} of ${task.practice.of}. Submit to see the gold answer and your score.`,
      ),
    task.kind === "extra" &&
      say(
        "extra",
        "warning",
        "This pair went to someone else, or was settled, while you were away. Your work is kept as an extra annotation.",
      ),
    task.status === "submitted" &&
      editing &&
      say("submitted", "", "You have submitted this pair. After a change, submit it again."),
    task.status === "skipped" &&
      say(
        "skipped",
        "",
        el("span", { class: "grow" }, "You skipped this pair."),
        !task.withdrawn && button(`take-up ${task.id}`, {}, "Take it up again"),
      ),
    fromOthers.length > 0 &&
      say(
        "feedback",
        "warning",
        el("div", { class: "grow" }, drawComments(fromOthers.slice(-1))),
        button("comments", {}, "Open the thread"),
      ),
  ];
}

/** `keys` names the deleted pairs, as far as this page knew them. */
export function removalNotice(keys, ...controls) {
  const known = keys.filter(Boolean);
  const which = known.length ? `${known.length > 1 ? "pairs" : "pair"} ${known.join(", ")}` : "that pair";
  const text = `A manager has removed ${which} from the project, with any work on ${known.length > 1 ? "them" : "it"}.`;
  return notice("warning", el("span", { class: "grow" }, text), controls);
}

/** Why a person gets no pair although some are left: a heading, and what happens next. */
const HELD_BACK = {
  archived: ["This project is archived", "It hands out no pairs. Your work is kept."],
  piloting: ["The other pairs wait for the pilot", "They appear here once a manager opens them."],
  paused: ["The remaining pairs are paused", "They appear here once a manager resumes their batch."],
  quota: ["You have reached your quota", "A manager can give you more pairs."],
  assigned: ["The remaining pairs are assigned to other people", "A manager can give you some of them."],
};

export function drawEmpty({ reason, held_by_others: held, problem, skipped, first_skipped: first }, config) {
  const others =
    held > 0 && `Others are still working on ${plural(held, "pair")}. Any that they leave will appear here.`;
  if (reason === "suggesting") {
    return [
      el("h2", {}, "Waiting for suggestions"),
      problem
        ? notice("warning", problem)
        : el("p", { class: "muted" }, "The next pair opens as soon as the model has been through it."),
      el("div", { class: "row" }, button("unsuggested", {}, "Go on without suggestions")),
    ];
  }
  const yours =
    skipped > 0 && `${plural(skipped, "pair")} that you skipped still ${skipped > 1 ? "need" : "needs"} someone`;
  const done = yours
    ? [yours, ["There is no new pair for you. ", others]]
    : ["No pairs are left for you", others || "No one else is holding a pair."];
  const [heading, outlook] = HELD_BACK[reason] ?? done;
  const ways = yours
    ? [
        button(`take-up ${first}`, { class: "primary" }, `Take ${skipped > 1 ? "one" : "it"} up again`),
        el("a", { class: "button", href: config.skipped }, "See what you skipped"),
      ]
    : [button("earlier", {}, "Back to your last pair"), el("a", { class: "button", href: config.myWork }, "My work")];
  return [
    el("h2", {}, heading),
    el("p", { class: "muted" }, outlook),
    yours && heading !== yours && el("p", {}, `${yours}.`),
    el("div", { class: "row" }, ways),
  ];
}

export function drawFailure(failure, config) {
  const outlook = failure.passing && el("p", { class: "muted" }, "The next pair opens by itself once that is mended.");
  return [el("h2", {}, failure.message), outlook, failure.kind === "signed-out" && signInLink(config)];
}

function practiceScore({ number, of, score, round_score: round }) {
  const figure = (name, value) => el("div", {}, el("dt", {}, name), el("dd", {}, percent(value ?? 0)));
  const whole = number >= of ? "The whole round" : "The round so far";
  return el(
    "dl",
    { id: "practice-score", class: "figures" },
    figure(`This pair (${labels.some(({ scores }) => scores.length) ? "Type+Score" : "Link+Label"} F1)`, score),
    figure(whole, round),
  );
}

/** The person's submitted work beside the settled gold. */
export function drawFeedback(container, task) {
  const reopen = !task.practice && button("reopen", {}, "Edit your annotation");
  const actions = el(
    "div",
    { class: "row" },
    reopen,
    command("submit", { class: "primary", title: null }, "Next pair"),
  );
  drawTwo(container, tokensOf(task.pair), { Yours: loadWork(task), Gold: loadWork(task.gold) }, (found, table) => {
    const verdict = found.length ? `${plural(found.length, "difference")} from gold` : "Your work matches gold";
    const heading = el("div", { class: "row spread" }, el("h2", {}, verdict), actions);
    return [heading, task.practice && practiceScore(task.practice), table];
  });
}

/** Unsent edits beside the version that reached the server first. */
export function drawConflict(container, { number, key, waiting, stuck: { theirs } }) {
  const standing = (submitted) => (submitted ? "submitted" : "a draft");
  const works = {
    [`Mine, not saved (${standing(waiting.submit)})`]: loadWork(waiting),
    [`The other, saved (${standing(theirs.status === "submitted")})`]: loadWork(theirs),
  };
  const text = `Pair ${key} was saved in another tab or browser meanwhile. If you keep your edits, the other version stays in History.`;
  const choices = [button(`overrule ${number}`, {}, "Keep mine"), button(`discard ${number}`, {}, "Take the other")];
  drawTwo(container, tokensOf(theirs.pair), works, (found, table) => [
    notice("error", el("span", { class: "grow" }, text), choices),
    table,
  ]);
}
