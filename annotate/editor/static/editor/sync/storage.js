// One person's part of the browser's storage, for one kind of thing.

export class Shelf {
  constructor(kind, owner, storage = localStorage) {
    Object.assign(this, { storage, prefix: `ligature.${kind}.${owner}.` });
  }

  names() {
    const all = Array.from({ length: this.storage.length }, (_, at) => this.storage.key(at));
    return all.filter((name) => name?.startsWith(this.prefix)).map((name) => name.slice(this.prefix.length));
  }

  /** Undefined if nothing has that name. */
  get(name) {
    const text = this.storage.getItem(this.prefix + name);
    return text === null ? undefined : JSON.parse(text);
  }

  set = (name, value) => this.storage.setItem(this.prefix + name, JSON.stringify(value));
  remove = (name) => this.storage.removeItem(this.prefix + name);
}
