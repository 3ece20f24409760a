// Edits that the server has not confirmed. They are kept in the browser's storage, under one person's name.
//
// An entry is `{id, project, key, base, sent, waiting, stuck}`. `sent` is a save whose answer has not come: it is repeated
// unchanged, which the server allows, before `waiting` follows it. `stuck` is a refusal that the person must settle.

const MAX_SECONDS = 3600;

export class Outbox {
  entries = [];
  /** The passing failure that holds everything up, if any. */
  trouble = null;
  #sending = null;
  #tab = Math.random().toString(36).slice(2);

  /** `changed()` hears of any change here, and `saved(entry, answer)` of each confirmed save. */
  constructor({ api, storage, owner, changed, saved }) {
    Object.assign(this, { api, storage, changed, saved, prefix: `ligature.outbox.${owner}.` });
  }

  /** Take over what earlier pages left. If one of them is still open, the server lets only one of us win. */
  adopt() {
    const names = Array.from({ length: this.storage.length }, (_, at) => this.storage.key(at));
    for (const name of names.filter((each) => each.startsWith(this.prefix))) {
      const entry = { ...JSON.parse(this.storage.getItem(name)), stuck: null };
      if (this.find(entry.id)) continue;
      this.entries.push(entry);
      this.#keep(entry);
      this.storage.removeItem(name);
    }
  }

  find(id) {
    return this.entries.find((entry) => entry.id === id);
  }

  /** The newest unconfirmed save of an annotation. */
  latest(id) {
    const entry = this.find(id);
    return entry?.waiting ?? entry?.sent;
  }

  put(task, { chunks1, chunks2, links }, { submit, seconds }) {
    const entry = this.find(task.id) ?? {
      id: task.id,
      project: task.project,
      key: task.pair.key,
      base: task.revision,
      sent: null,
      stuck: null,
    };
    if (!this.entries.includes(entry)) this.entries.push(entry);
    const total = Math.min(seconds + (entry.waiting?.seconds ?? 0), MAX_SECONDS);
    entry.waiting = { chunks1, chunks2, links, submit, seconds: total };
    if (entry.stuck?.kind === "refused") entry.stuck = null;
    this.#keep(entry);
  }

  /** Send kept work after all, on top of the revision that got there first. */
  overrule(id, base) {
    this.#keep(Object.assign(this.find(id), { base, stuck: null }));
  }

  discard(id) {
    this.entries = this.entries.filter((entry) => entry.id !== id);
    this.storage.removeItem(`${this.prefix}${id}.${this.#tab}`);
    this.changed();
  }

  /** Send all that can be sent, one request at a time. It resolves when that is done or has failed. */
  flush() {
    this.#sending ??= this.#drain().finally(() => (this.#sending = null));
    return this.#sending;
  }

  async #drain() {
    for (let entry; (entry = this.entries.find((each) => !each.stuck));) {
      if (!entry.sent) this.#keep(Object.assign(entry, { sent: entry.waiting, waiting: null }));
      try {
        const answer = await this.api.post(`annotations/${entry.id}/revisions/`, { ...entry.sent, base: entry.base });
        this.trouble = null;
        Object.assign(entry, { base: answer.revision, sent: null });
        this.saved(entry, answer);
      } catch (failure) {
        if (!failure.kind) throw failure;
        this.trouble = failure.passing ? failure : null;
        if (failure.passing) return this.changed();
        const stuck = { kind: failure.kind, message: failure.message };
        Object.assign(entry, { stuck, waiting: entry.waiting ?? entry.sent, sent: null });
      }
      if (entry.waiting) this.#keep(entry);
      else this.discard(entry.id);
    }
  }

  #keep(entry) {
    this.storage.setItem(`${this.prefix}${entry.id}.${this.#tab}`, JSON.stringify(entry));
    this.changed();
  }
}
