const PAGE_ROWS = 15;
const INDEX = 'sorted:amount';
const SCANS = {INDEX: 'Index', PATCHED: 'Patched index', FULL: 'Full scan'};

const $ = id => document.getElementById(id);
const number = (value, digits = 0) =>
    value.toLocaleString('en-US', {minimumFractionDigits: digits, maximumFractionDigits: digits});
const time = millis => millis < 1 ? `${number(millis * 1000)} µs` : `${number(millis, millis < 100 ? 1 : 0)} ms`;
const label = constant => constant.charAt(0) + constant.slice(1).toLowerCase().replaceAll('_', ' ');
const pause = millis => new Promise(resolve => setTimeout(resolve, millis));

let criteria;
let offset = 0;
let searches = 0;
let repricing = false;

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function badge(node, value, text) {
  Object.assign(node, {hidden: false, textContent: text}).dataset.value = value;
}

async function call(path, method = 'GET') {
  const response = await fetch(path, {method}).catch(() => {
    throw new Error('The service does not answer.');
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.detail ?? `${path} answered with status ${response.status}.`);
  return body;
}

/** Runs what the visitor asked for, and shows its failure if it has one. */
async function attempt(action) {
  $('error').hidden = true;
  try {
    await action();
  } catch (failure) {
    Object.assign($('error'), {hidden: false, textContent: failure.message});
  }
}

async function search() {
  const ticket = ++searches;
  const start = performance.now();
  const result = await call(`orders?${criteria}&offset=${offset}&limit=${PAGE_ROWS}`);
  if (ticket === searches) { // A slow answer must not replace a later one.
    showOrders(result);
    showPlan(result.plan, performance.now() - start);
  }
  return result.plan;
}

function showOrders({total, rows}) {
  $('total').textContent = `${number(total)} ${total === 1 ? 'order' : 'orders'}`;
  $('window').textContent = rows.length ? `${number(offset + 1)} to ${number(offset + rows.length)}` : '';
  $('previous').disabled = offset === 0;
  $('next').disabled = offset + PAGE_ROWS >= total;
  const cells = order => [
    order.id, order.customerId, order.placedAt.slice(0, 16).replace('T', ' '), order.country, label(order.status),
    order.quantity, number(order.amount, 2),
  ];
  $('rows').replaceChildren(...rows.map(order => element('tr', ...cells(order).map(cell => element('td', cell)))));
}

function showPlan(plan, roundTrip) {
  badge($('scan'), plan.scanType, SCANS[plan.scanType]);
  $('time').textContent = time(plan.durationMillis);
  $('round-trip').textContent = `in the table, ${time(roundTrip)} over HTTP`;
  const facts = [
    ['Predicates', plan.predicates.join(', ') || 'None'],
    ['Index', plan.selectedIndex ?? 'None'],
    ['Reason', label(plan.reasonCode)],
    ['Scheduler', plan.schedulerDecision === 'NONE' ? 'Not asked' : label(plan.schedulerDecision)],
    ['Rows scanned', number(plan.rowsScanned)],
  ];
  $('plan').replaceChildren(...facts.flatMap(([term, value]) => [element('dt', term), element('dd', value)]));
}

/** Shows the table's size and the index's state, and returns that state with the index's events. */
async function readIndex() {
  const table = await call('actuator/colql/orders');
  const index = table.indexes.find(candidate => candidate.name === INDEX);
  $('summary').textContent =
      `${number(table.rowCount)} orders in ${number(table.memory.totalBytes / 1e6, 1)} MB of this service's own heap.`;
  badge($('state'), index.state, label(index.state));
  Object.assign($('progress'), {hidden: index.chunksTotal === 0, max: index.chunksTotal || 1, value: index.chunksDone});
  return {state: index.state, events: table.events.filter(event => event.index === INDEX)};
}

function addStep(value, text, millis) {
  const step = element('li', element('span', text), element('b', millis ? time(millis) : ''));
  step.dataset.value = value;
  $('steps').append(step);
}

async function searchStep() {
  const plan = await search();
  const how = plan.scanType === 'FULL' ? 'by full scan' : `from ${plan.selectedIndex}`;
  const inline = plan.schedulerDecision.startsWith('SYNC') ? ', rebuilding it inline' : '';
  addStep(plan.scanType, `Searched ${how}${inline}`, plan.durationMillis);
  return plan;
}

/** Waits for the rebuild. It may take only milliseconds, so its steps come from the events and not from the state. */
async function followRebuild(earlierEvents) {
  const texts = {
    QUEUED: 'Rebuild queued', STARTED: 'Rebuilding in the background', APPLIED: 'New index applied',
    DISCARDED: 'Rebuild overtaken by a write', FAILED: 'Rebuild failed',
  };
  const seen = new Set(earlierEvents.map(event => event.time + event.type));
  for (;; await pause(100)) {
    const {state, events} = await readIndex();
    for (const event of events.filter(({time, type}) => type in texts && !seen.has(time + type))) {
      seen.add(event.time + event.type);
      addStep(event.state, texts[event.type], event.type === 'APPLIED' && event.durationMillis);
    }
    if (state !== 'QUEUED' && state !== 'REBUILDING') return state;
  }
}

async function reprice() {
  $('steps').replaceChildren();
  const start = performance.now();
  const {changed} = await call('orders/reprice', 'POST');
  addStep('DIRTY', `Repriced ${number(changed)} orders`, performance.now() - start);
  const {events} = await readIndex();

  // Only a search that wants the index starts its rebuild, and not straight after the last one.
  let plan = await searchStep();
  if (plan.schedulerDecision === 'COOLING_DOWN') addStep('DIRTY', 'Cooling down after the last rebuild');
  while (plan.schedulerDecision === 'COOLING_DOWN') {
    await pause(250);
    plan = await search();
  }
  const inBackground = ['SCHEDULED', 'IN_FLIGHT'].includes(plan.schedulerDecision);
  const state = inBackground ? await followRebuild(events) : (await readIndex()).state;
  if (state === 'FRESH') await searchStep();
  else if (plan.selectedIndex !== INDEX) addStep(state, 'It stays dirty until a search needs it. Try a narrow range of amounts.');
}

function startSearch() {
  const fields = new FormData($('search'));
  fields.set('country', fields.get('country').toUpperCase());
  criteria = new URLSearchParams(fields);
  showPage(0);
}

function showPage(firstRow) {
  offset = Math.max(0, firstRow);
  attempt(async () => {
    await search();
    while (['QUEUED', 'REBUILDING'].includes((await readIndex()).state)) await pause(100);
  });
}

$('search').addEventListener('submit', event => {
  event.preventDefault();
  startSearch();
});
$('previous').addEventListener('click', () => showPage(offset - PAGE_ROWS));
$('next').addEventListener('click', () => showPage(offset + PAGE_ROWS));
$('reprice').addEventListener('click', async () => {
  if (repricing) return;
  // Disabling the button would take the keyboard's focus away from it.
  $('reprice').ariaDisabled = repricing = true;
  await attempt(reprice);
  $('reprice').ariaDisabled = repricing = false;
});
startSearch();
