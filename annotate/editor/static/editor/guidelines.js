// The dialog with the guidelines, which follows their versions while the page is open, and says what changed.

import { button, byId, el, fill, notice } from "./draw/dom.js";

/** The server has made this HTML, with all of the project's own text escaped. */
const parsed = (html) => [...new DOMParser().parseFromString(html ?? "", "text/html").body.childNodes];

export class Guidelines {
  #loading = false;

  /** `changed()` hears when the notice is to be drawn again. */
  constructor({ api, config, changed }) {
    Object.assign(this, { api, changed, route: `projects/${config.project}/guidelines/` });
    /** The version that the dialog holds, and whether the person has yet to see what changed in it. */
    Object.assign(this, { version: config.guidelines.version, unread: config.guidelines.unread });
  }

  /** The server has named the version in force. If it cannot be fetched now, its next mention tries again. */
  async follow(version) {
    if (!(version > this.version) || this.#loading) return;
    this.#loading = true;
    const fresh = await this.api.get(this.route).catch(() => null);
    this.#loading = false;
    if (!fresh) return;
    Object.assign(this, { version: fresh.version, unread: fresh.since !== null });
    fill(byId("guidelines-text"), parsed(fresh.html));
    fill(byId("guidelines-changes"), parsed(fresh.changes));
    byId("guidelines-version").textContent = fresh.version;
    byId("guidelines-since").textContent = fresh.since;
    byId("guidelines-news").hidden = !this.unread;
    this.changed();
  }

  open() {
    byId("guidelines").showModal();
    if (!this.unread) return;
    byId("guidelines").scrollTop = 0;
    this.unread = false;
    // If this does not arrive, the changes are shown once more.
    this.api.post(`${this.route}read/`, { version: this.version }).catch(() => {});
    this.changed();
  }

  notice() {
    if (!this.unread) return null;
    const text = el("span", { class: "grow" }, `The guidelines have changed. Version ${this.version} is now in force.`);
    return notice("warning", text, button("guidelines", {}, "See what changed"));
  }
}
