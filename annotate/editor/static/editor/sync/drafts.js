// An adjudicator's edits that are not gold yet. They go into the browser's storage at once, and from there to the server.

const AUTOSAVE_MS = 700;

export class Drafts {
  /** By pair: the drafts made on this page, which are newer than any that the server names. Null is a discarded one. */
  #made = new Map();
  #sending = Promise.resolve();
  #autosave;

  constructor({ api, shelf }) {
    Object.assign(this, { api, shelf });
  }

  of({ pair, draft }) {
    return [this.#made.get(pair.id), this.shelf.get(pair.id), draft].find((each) => each !== undefined);
  }

  keep(id, draft) {
    this.#made.set(id, draft);
    this.shelf.set(id, draft);
    clearTimeout(this.#autosave);
    this.#autosave = setTimeout(() => this.flush(), AUTOSAVE_MS);
  }

  /** What cannot be sent stays in the browser, and is shown from there. */
  flush() {
    return (this.#sending = this.#sending.then(() => Promise.all(this.shelf.names().map((id) => this.#send(id)))));
  }

  async #send(id) {
    const draft = this.shelf.get(id);
    try {
      await (draft ? this.api.put(`pairs/${id}/draft/`, draft) : this.api.delete(`pairs/${id}/draft/`));
      if (JSON.stringify(this.shelf.get(id)) === JSON.stringify(draft)) this.shelf.remove(id);
    } catch (failure) {
      if (!failure.kind) throw failure;
      if (failure.kind === "gone") this.shelf.remove(id);
    }
  }
}
