// The one way in which presses count: none is lost to an update, none lands on something else, and none writes twice.

import {pause} from './service.js';

const LONGEST_HOLD = 10000;
const QUIET_BEFORE_NEXT_WRITE = 1000;

/** Calls the action at each press. Buttons are turned off by `ariaDisabled`, since `disabled` would drop the focus. */
export function onPress(button, action) {
  button.addEventListener('click', () => button.ariaDisabled === 'true' || action());
}

/** Calls an action that writes, once for a run of presses. The button is off until it is done and the presses pause. */
export function onWritePress(button, action) {
  let writing = false;
  let timer = null;
  const update = () => button.ariaDisabled = writing || timer !== null;
  button.addEventListener('click', async () => {
    const repeated = writing || timer !== null;
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = null;
      update();
    }, QUIET_BEFORE_NEXT_WRITE);
    if (repeated) return;
    writing = true;
    update();
    await action();
    writing = false;
    update();
  });
}

let hold = Promise.resolve();
let release = () => {};
let ending;

/** Resolves once no control is being pressed. Updates wait for it, since they may move or remove that control. */
export async function whenNotPressed() {
  for (let awaited; awaited !== hold;) await (awaited = hold);
}

function beginHold({target}) {
  if (!target.closest('a, button, summary, [type=checkbox]')) return;
  clearTimeout(ending);
  release();
  hold = Promise.race([new Promise(resolve => release = resolve), pause(LONGEST_HOLD)]);
}

function endHold(millis) {
  clearTimeout(ending);
  ending = setTimeout(release, millis);
}

addEventListener('pointerdown', beginHold);
addEventListener('keydown', event => event.key === ' ' && beginHold(event));
addEventListener('click', () => endHold(0));
// After a tap, the click may come a moment later.
['pointerup', 'pointercancel', 'contextmenu', 'keyup', 'blur'].forEach(type => addEventListener(type, () => endHold(300)));

// The first click of a double click may open or close something. The second must not hit what is there by then.
let firstClicked = null;
addEventListener('click', event => {
  const control = event.target.closest('a, button, summary, label');
  if (event.detail === 1) {
    firstClicked = control;
  } else if (event.detail > 1 && firstClicked && control !== firstClicked) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

// Nor must a key that is held down.
addEventListener('keydown', event => event.repeat && event.key === 'Enter' && event.preventDefault());
