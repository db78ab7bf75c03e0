// The one way in which figures age and recover. What is not known to be current is greyed, and one notice says why.

import {$, explain, say} from './dom.js';
import {dateAndTime} from './format.js';
import {whenNotPressed} from './press.js';
import {Failure, pause} from './service.js';

const RETRY_PAUSE = 1000;
const all = [];

/** Keeps some elements up to date with a source of answers. */
export class Live {
  /** Whether what is shown is the present source's latest answer. */
  current = false;
  failure = null;
  heardAt = null;

  #elements;
  #show;
  #source;
  #run = new AbortController();

  constructor(elements, show) {
    this.#elements = elements;
    this.#show = show;
    all.push(this);
  }

  /** Follows another source: a function from an abort signal to answers, such as `poll` yields. */
  follow(source) {
    this.#source = source;
    this.restart();
  }

  /** Asks anew. A hidden page only stops, which leaves its stream to a page in view. */
  restart() {
    this.#run.abort();
    this.#run = new AbortController();
    this.#mark(false, this.failure?.refused ? null : this.failure);
    if (!document.hidden) this.#keepUp(this.#run.signal);
  }

  async #keepUp(signal) {
    for (; !signal.aborted; await pause(RETRY_PAUSE)) {
      try {
        for await (const answer of this.#source(signal)) {
          await whenNotPressed();
          if (answer && !signal.aborted) this.#show(answer);
          if (signal.aborted) return; // Showing an answer may itself have asked for another.
          this.heardAt = new Date();
          this.#mark(true, null);
        }
      } catch (cause) {
        await whenNotPressed();
        if (signal.aborted) return;
        this.#mark(false, cause instanceof Failure ? cause : unexpected(cause));
        if (cause.refused) return;
      }
    }
  }

  #mark(current, failure) {
    const lost = isOutage(failure) && !isOutage(this.failure);
    Object.assign(this, {current, failure});
    for (const element of this.#elements) {
      element.ariaBusy = !current && failure === null;
      element.toggleAttribute('data-stale', failure !== null);
    }
    showNotice();
    if (lost) interrupted();
  }
}

const isOutage = failure => failure !== null && !failure.refused;

/** Tells the page that it is out of touch with the service, which may be another one by the time that it is back. */
const interrupted = () => document.dispatchEvent(new Event('interrupted'));

function unexpected(error) {
  reportError(error);
  return new Failure('This page could not show the answer.');
}

function showNotice() {
  const failed = all.filter(live => live.failure);
  const broken = failed.find(live => isOutage(live.failure));
  const times = failed.map(live => live.heardAt).filter(Boolean);
  const sentences = [
    failed.length > 0 && explain((broken ?? failed[0]).failure, $('search')),
    times.length > 0 && `The greyed figures are from ${dateAndTime(Math.min(...times))}.`,
    broken && 'This page keeps trying.',
  ];
  say($('notice'), sentences.filter(Boolean).join(' '));
}

// This also comes when the browser puts a page away for its Back button, and takes it out again.
document.addEventListener('visibilitychange', () => {
  interrupted();
  all.forEach(live => live.restart());
});
