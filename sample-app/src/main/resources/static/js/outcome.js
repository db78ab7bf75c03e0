// Says what came of a write. A warning stays until it is dismissed. Good news goes once it may no longer be true.

import {$, element} from './dom.js';
import {onWritePress} from './press.js';
import {write} from './service.js';

export const tell = text => show(text, 'done');
export const warn = text => show(text, 'failed');

export const forgetGoodNews = () => $('outcomes').querySelector('.done')?.remove();

/** Makes a button post to a path. `describe` gets the answer and the milliseconds that it took. */
export function postOnPress(button, path, describe) {
  onWritePress(button, async () => {
    forgetGoodNews();
    const start = performance.now();
    try {
      tell(describe(await write('POST', path), performance.now() - start));
    } catch (failure) {
      warn(`${button.textContent}: ${failure.message}`);
    }
  });
}

function show(text, className) {
  forgetGoodNews();
  [...$('outcomes').children].find(other => other.firstChild.textContent === text)?.remove();
  const dismiss = element('button', {type: 'button', onclick: () => outcome.remove()}, 'Dismiss');
  const outcome = element('p', {className}, element('span', {}, text), dismiss);
  $('outcomes').append(outcome);
}

document.addEventListener('interrupted', forgetGoodNews);
