// Draws a bar for each day. An unseen slider over the bars picks one, by keyboard, touch or pointer.

import {$, element, patch, say} from './dom.js';
import {count, day, number, short} from './format.js';

const LINES = 4;
const picker = $('picker');

let days = [];

export function showChart(latest) {
  picker.max = latest.length - 1;
  if (days.length === 0) picker.value = picker.max;
  days = latest;
  draw();
}

function draw() {
  if (days.length === 0) return;
  const step = roundUp(Math.max(1, ...days.map(each => each.revenue)) / LINES);
  const picked = days[picker.value];
  const bar = each => element('i', {className: each === picked ? 'picked' : '', style: `height: ${100 * each.revenue / (LINES * step)}%`});
  const marks = label => Array.from({length: LINES + 1}, (_, line) => element('span', {}, label(line)));
  patch($('bars'), days.map(bar));
  patch($('scale'), marks(line => short((LINES - line) * step)));
  patch($('dates'), marks(line => day(days[Math.round(line * (days.length - 1) / LINES)].day)));
  picker.ariaValueText = `${day(picked.day)}: ${number(picked.revenue, 2)} from ${count(picked.count, 'order')}`;
  say($('picked'), picker.ariaValueText);
}

/** Returns a round number that is no smaller. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10].find(factor => factor * power >= value);
}

picker.addEventListener('input', draw);
picker.addEventListener('pointermove', ({offsetX}) => {
  picker.value = Math.floor(days.length * offsetX / picker.clientWidth);
  draw();
});
