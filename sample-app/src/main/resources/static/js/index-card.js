// Shows the state of the index on amounts. All of it comes from the endpoint, so every visitor sees the same.

import {$, badge, element, patch} from './dom.js';
import {duration, label} from './format.js';

export const INDEX = 'sorted:amount';

const MAX_STEPS = 6;
const STEPS = {
  DIRTIED: () => 'A write left it dirty',
  QUEUED: () => 'Rebuild queued',
  REJECTED: () => 'The executor refused the rebuild',
  STARTED: event => event.mode === 'BACKGROUND' ? 'Rebuilding in the background' : 'Rebuilding inline',
  APPLIED: event => event.state === 'FRESH' ? 'New index applied' : 'New index applied, but a write came since',
  REFRESHED: () => 'Brought up to date',
  DISCARDED: () => 'Rebuild overtaken by a write',
  FAILED: () => 'Rebuild failed',
};

export const indexOf = table => table.indexes.find(index => index.name === INDEX);

/** Shows the index of a table's description. `wanted` is whether this page's search has a use for it. */
export function showIndex(table, wanted) {
  const index = indexOf(table);
  badge($('state'), index.state, label(index.state));
  Object.assign($('progress'), {hidden: index.chunksTotal === 0, max: index.chunksTotal || 1, value: index.chunksDone});
  $('unwanted').hidden = index.state !== 'DIRTY' || wanted;
  patch($('steps'), latestSteps(table.events).map(step));
}

/** A rebuild may take only milliseconds, so its steps come from the events and not from the states that were seen. */
function latestSteps(events) {
  const steps = events.filter(event => event.index === INDEX && event.type in STEPS);
  return steps.slice(Math.max(0, steps.findLastIndex(event => event.type === 'DIRTIED'))).slice(-MAX_STEPS);
}

function step(event) {
  const took = event.type === 'APPLIED' ? duration(event.durationMillis) : '';
  const item = element('li', {}, element('span', {}, STEPS[event.type](event)), element('b', {}, took));
  item.dataset.value = event.state;
  return item;
}
