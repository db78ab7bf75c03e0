// The page of orders.

import {$, patch, say, tableRow} from './dom.js';
import {count, duration, label, number} from './format.js';
import {INDEX, indexOf, showIndex} from './index-card.js';
import {Live} from './live.js';
import {postOnPress} from './outcome.js';
import {showDeleted} from './plan-card.js';
import {startSearch} from './search.js';
import {poll} from './service.js';

/** The scheduler's decisions that it would only repeat, if it were asked again about the same index. */
const SETTLED = ['FEW_CHANGES', 'MEMORY_BUDGET'];

let plan = null;

function showOrders(result) {
  plan = result.plan;
  const cells = order => [
    order.id, order.customerId, order.placedAt.slice(0, 16).replace('T', ' '), order.country, label(order.status),
    order.quantity, number(order.amount, 2),
  ];
  patch($('rows'), result.rows.map(order => tableRow($('table'), `order-${order.id}`, cells(order))));
}

function showTable([table]) {
  const megabytes = number(table.memory.totalBytes / 1e6, 1);
  say($('summary'), `${count(table.rowCount, 'order')} in ${megabytes} MB of this service's own heap.`);
  showDeleted(table);
  showIndex(table, plan === null || wantsIndex());
  if (results.current && isWorthAnotherRun(indexOf(table).state)) results.restart();
}

const wantsIndex = () => plan?.selectedIndex === INDEX;
const isRebuilding = state => state === 'QUEUED' || state === 'REBUILDING';

/** The watch reports changed rows only. But it takes a search to start a rebuild, and another to show its gain. */
function isWorthAnotherRun(state) {
  if (!wantsIndex() || isRebuilding(state)) return false;
  return state === 'FRESH' ? plan.scanType !== 'INDEX' : !SETTLED.includes(plan.schedulerDecision);
}

const results = startSearch({path: 'orders', noun: 'order', show: showOrders});

const table = new Live(document.querySelectorAll('.of-table'), showTable);
const interval = ([answer]) => isRebuilding(indexOf(answer).state) ? 150 : 750;
table.follow(signal => poll(['actuator/colql/orders'], interval, signal));

postOnPress($('reprice'), 'orders/reprice', ({changed}, millis) => `You repriced ${count(changed, 'order')} in ${duration(millis)}.`);
