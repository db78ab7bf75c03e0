// Draws the page from the latest reading, the address and the visitor's choices.

const STATUS_TONES = {LIVE: 'FRESH', WAITING: 'DIRTY', PAUSED: 'DIRTY', UNREACHABLE: 'FAILED'};

const choices = {timelineWidth: MINUTE, showEvents: false};
const poller = new Poller(takeReading, draw);

const tableInAddress = () => new URLSearchParams(location.hash.slice(1)).get('table');

/** Returns the name in the address, whether or not there is such a table, or else the first table's. */
const chosenTable = ({tables}) => tableInAddress() ?? Object.keys(tables)[0];

/** A reading's time is by the server's clock, which also stamps its events. */
async function takeReading(signal) {
  const overview = await readOverview(signal);
  const time = Date.parse(overview.time);
  const tableName = chosenTable(overview);
  if (!Object.hasOwn(overview.tables, tableName)) return {overview, time};

  const details = await readDetails(tableName, signal);
  const table = details ?? {...overview.tables[tableName], name: tableName, detailsRefused: true};
  const last = poller.reading;
  const unbroken = last?.table?.name === tableName && poller.status === 'LIVE';
  const samples = unbroken ? withSample(last.samples, last.table.scans, table.scans, time - last.time) : [];
  return {overview, time, table, samples};
}

function drawStatus() {
  const {status, problem, reading, age, doubtful} = poller;
  byId('status').dataset.tone = STATUS_TONES[status] ?? '';
  setText(byId('status'), words(status));
  setText(byId('pause'), poller.paused ? 'Resume' : 'Pause');

  // The age is kept out of the alert, which a screen reader would otherwise say again each second.
  const old = Boolean(reading) && status !== 'LIVE';
  setText(byId('problem'), problem ? `Cannot read ${ENDPOINT.pathname}. ${problem}` : '');
  setText(byId('age'), old ? `These figures are from ${dateAndClock(reading.time)}, ${ago(age)}.` : '');
  byId('banner').dataset.tone = problem ? 'FAILED' : byId('status').dataset.tone;
  byId('banner').hidden = !old && !problem;
  byId('content').classList.toggle('stale', old && doubtful);
}

/** Until a table that was just chosen has been read, its summary stands in for it. */
function pageOf(tableName, {overview, time, table, samples}) {
  if (!Object.hasOwn(overview.tables, tableName)) return missingTablePage(tableName);
  const context = {...choices, tables: overview.tables, time, now: time + poller.age};
  return table?.name === tableName
      ? tablePage(table, {...context, samples})
      : tablePage({...overview.tables[tableName], name: tableName}, {...context, samples: []});
}

function draw() {
  drawStatus();
  if (!poller.reading) return;
  const {overview} = poller.reading;
  const tableName = chosenTable(overview);
  const focused = document.activeElement;
  byId('content').classList.toggle('listing', tableInAddress() == null && Object.keys(overview.tables).length > 1);
  patch(byId('content'), [
    attention(overview.tables),
    el('div.side', tableList(poller.reading, tableName), executorFacts(overview.executor)),
    el('main', {id: 'page', tabindex: -1}, pageOf(tableName, poller.reading)),
  ]);
  if (!focused.checkVisibility()) byId('page').focus({preventScroll: true});
}

byId('content').addEventListener('click', event => {
  // A link to the table that is shown already changes no address.
  if (event.target.closest('a')?.href === location.href) scrollTo(0, 0);
  const data = event.target.closest('button')?.dataset;
  if (!data) return;
  if ('window' in data) choices.timelineWidth = Number(data.window);
  if ('events' in data) choices.showEvents = !choices.showEvents;
  draw();
});
byId('pause').addEventListener('click', () => poller.togglePause());
addEventListener('hashchange', () => {
  poller.poll();
  scrollTo(0, 0);
});
poller.poll();
