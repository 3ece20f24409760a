// The count at the top of the page. An editor stays open for hours, so it asks again.

import { byId } from "./draw/dom.js";

const RECOUNT_MS = 30_000;

/** Returns a function that counts at once, for when the person has just dealt with something. */
export function inboxCount(api) {
  async function recount() {
    const answer = !document.hidden && (await api.get("inbox/count/").catch(() => null));
    if (answer) Object.assign(byId("inbox-count"), { textContent: answer.count, hidden: answer.count === 0 });
  }
  setInterval(recount, RECOUNT_MS);
  document.addEventListener("visibilitychange", recount);
  return recount;
}
