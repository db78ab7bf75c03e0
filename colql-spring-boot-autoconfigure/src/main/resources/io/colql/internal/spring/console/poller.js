// The page's one way to fetch, time out, age and recover.

const POLL_MILLIS = SECOND;
const LATE_MILLIS = 3 * SECOND;
const TIMEOUT_MILLIS = 5 * SECOND;

/** Reads again and again while the page is in view, whatever fails, and keeps the last reading that succeeded. */
class Poller {
  reading = null;
  problem = null;
  paused = false;

  #read;
  #onChange;
  #readAt = 0;
  #lateAtPause = false;
  #timer;
  #underWay;

  /** The function read takes an abort signal. The function onChange is also called as the reading ages. */
  constructor(read, onChange) {
    this.#read = read;
    this.#onChange = onChange;
    setInterval(() => this.status !== 'LIVE' && !document.hidden && onChange(), POLL_MILLIS);
    document.addEventListener('visibilitychange', () => document.hidden || this.paused || this.poll());
  }

  /** The milliseconds since the reading, by the wall clock, which also runs while the computer sleeps. */
  get age() {
    return Date.now() - this.#readAt;
  }

  get status() {
    if (this.paused) return 'PAUSED';
    if (this.problem) return 'UNREACHABLE';
    if (!this.reading) return 'CONNECTING';
    return this.age > LATE_MILLIS ? 'WAITING' : 'LIVE';
  }

  /** Whether the application may have gone since the reading. A pause does not make up for an outage. */
  get doubtful() {
    return Boolean(this.problem) || (this.paused ? this.#lateAtPause : this.age > LATE_MILLIS);
  }

  /** Reads now, even while paused, in the place of a read that is under way. */
  async poll() {
    this.#cancel();
    const {signal} = this.#underWay = new AbortController();
    this.#onChange();
    try {
      const reading = await this.#read(AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MILLIS)]));
      if (signal.aborted) return;
      this.reading = reading;
      this.#readAt = Date.now();
      this.problem = null;
      this.#lateAtPause = false;
    } catch (error) {
      if (signal.aborted) return;
      this.problem = error.message;
    }
    if (!this.paused && !document.hidden) this.#timer = setTimeout(() => this.poll(), POLL_MILLIS);
    this.#onChange();
  }

  togglePause() {
    this.#lateAtPause = this.age > LATE_MILLIS;
    this.paused = !this.paused;
    if (this.paused) {
      this.#cancel();
      this.#onChange();
    } else {
      this.poll();
    }
  }

  #cancel() {
    clearTimeout(this.#timer);
    this.#underWay?.abort();
  }
}
