// The person's queue, with one pair fetched ahead of need.

export class Queue {
  ahead = null;
  /** Set once the person chooses not to wait for suggestions. */
  unsuggested = false;
  #asking = null;

  /** `held()` lists the annotations that the page already has. */
  constructor({ api, project, held }) {
    Object.assign(this, { api, project, held });
  }

  /** The server's answer: `{annotation}`, or `{empty}` with the reason. */
  async take() {
    await this.#asking?.catch(() => {});
    const answer = this.ahead ? { annotation: this.ahead } : await this.#ask();
    this.ahead = null;
    return answer;
  }

  prefetch() {
    // A failure shows when the pair is needed.
    if (!this.ahead) this.#ask().catch(() => {});
  }

  #ask() {
    const body = { besides: [...new Set(this.held())].slice(0, 50), unsuggested: this.unsuggested };
    this.#asking ??= this.api
      .post(`projects/${this.project}/next/`, body)
      .then((answer) => ((this.ahead = answer.annotation), answer))
      .finally(() => (this.#asking = null));
    return this.#asking;
  }
}
