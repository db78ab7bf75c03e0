// Polls the endpoint, and redraws the page from what it last said.

const POLL_MILLIS = 1000;
const TIMEOUT_MILLIS = 5000;
const THEME_KEY = 'colql.theme';

// The origin leaves out a user name and password in the address, which fetch would refuse.
const endpoint = new URL(document.body.dataset.endpoint, location.origin + location.pathname);
const byId = id => document.getElementById(id);

const view = {
  overview: null,
  table: null,
  samples: [], // Reads a second by scan type, one for each poll of this table.
  now: 0, // By the server's clock, which also stamps the events.
  timelineWidth: WINDOWS[0][1],
  showEvents: false,
  paused: false,
  problem: null,
};
let clockSkew = 0;
let lastCounted = 0;
let latestPoll = 0;
let timer;

async function read(url) {
  const response = await fetch(url, {
    headers: {Accept: 'application/json'},
    cache: 'no-store',
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MILLIS),
  }).catch(() => {
    throw new Error('The application does not answer.');
  });
  if (response.type === 'opaqueredirect' || response.status === 401 || response.status === 403) {
    throw new Error('Access was refused. Sign in as a user who may read the colql endpoint.');
  }
  if (response.status === 404) {
    throw new Error('It was not found. Is colql in management.endpoints.web.exposure.include?');
  }
  if (!response.ok) throw new Error(`It answered with status ${response.status}.`);

  // The header has whole seconds, so only a larger difference says anything about the clocks.
  const skew = Date.parse(response.headers.get('Date')) - Date.now();
  clockSkew = Math.abs(skew) > 3000 ? skew : 0;
  return response.json().catch(() => {
    throw new Error('Its answer is not JSON.');
  });
}

/** Reads the table that the address names, or else the first. A server may refuse some names in a path. */
async function readTable({tables}) {
  const asked = new URLSearchParams(location.hash.slice(1)).get('table');
  const tableName = asked != null && Object.hasOwn(tables, asked) ? asked : Object.keys(tables)[0];
  if (tableName === undefined) return null;
  const details = await read(`${endpoint}/${encodeURIComponent(tableName)}`).catch(() => null);
  return details?.name === tableName ? details : {...tables[tableName], name: tableName};
}

function sampleReads(table) {
  const seconds = (performance.now() - lastCounted) / 1000;
  lastCounted = performance.now();
  if (!table || table.name !== view.table?.name) return [];
  const rate = type => Math.max(0, (table.scans[type] ?? 0) - (view.table.scans[type] ?? 0)) / seconds;
  return [...view.samples, Object.fromEntries(Object.keys(SCANS).map(type => [type, rate(type)]))].slice(-READ_SAMPLES);
}

async function poll() {
  clearTimeout(timer);
  const thisPoll = ++latestPoll;
  try {
    const overview = await read(endpoint);
    if (!overview?.tables) throw new Error('Its answer is not that of the colql endpoint.');
    const table = await readTable(overview);
    if (thisPoll !== latestPoll) return;
    const now = Math.max(Date.now() + clockSkew, Date.parse(table?.events?.at(-1)?.time) || 0);
    Object.assign(view, {samples: sampleReads(table), overview, table, now, problem: null});
  } catch (error) {
    if (thisPoll !== latestPoll) return;
    view.problem = error.message;
  }
  if (!view.paused && !document.hidden) timer = setTimeout(poll, POLL_MILLIS);
  draw();
}

function draw() {
  const {overview, table, problem, paused} = view;
  const [tone, status] = problem ? ['FAILED', 'Unreachable'] : paused ? ['DIRTY', 'Paused'] : ['FRESH', 'Live'];
  byId('status').dataset.tone = tone;
  setText(byId('status'), status);
  setText(byId('pause'), paused ? 'Resume' : 'Pause');

  const age = overview ? ` The figures below are from ${clock(view.now)}.` : '';
  byId('problem').hidden = !problem;
  setText(byId('problem'), problem ? `Cannot read ${endpoint.pathname}. ${problem}${age}` : '');

  byId('content').classList.toggle('stale', Boolean(problem));
  if (!overview) return;
  const noTables = 'This application has no tables. Annotate a record with @ColqlTable, or add one under colql.tables.';
  patch(byId('content'), [sidebar(overview, table?.name), table ? tablePage(table, view) : el('main', empty(noTables))]);
}

function applyTheme(theme) {
  document.documentElement.dataset.theme = theme;
  setText(byId('theme'), theme === 'dark' ? 'Light theme' : 'Dark theme');
}

/** Storage can be turned off, and the choice then lasts as long as the page. */
function stored(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

const systemDark = matchMedia('(prefers-color-scheme: dark)');
const followTheme = () => applyTheme(stored(storage => storage.getItem(THEME_KEY)) ?? (systemDark.matches ? 'dark' : 'light'));
systemDark.addEventListener('change', followTheme);

byId('theme').addEventListener('click', () => {
  const theme = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
  applyTheme(theme);
  stored(storage => storage.setItem(THEME_KEY, theme));
});

byId('pause').addEventListener('click', () => {
  view.paused = !view.paused;
  if (view.paused) {
    clearTimeout(timer);
    latestPoll++;
    draw();
  } else {
    poll();
  }
});

byId('content').addEventListener('click', event => {
  const data = event.target.closest('button')?.dataset;
  if (!data) return;
  if ('table' in data) location.hash = new URLSearchParams({table: data.table});
  if ('window' in data) view.timelineWidth = Number(data.window);
  if ('events' in data) view.showEvents = !view.showEvents;
  draw();
});

addEventListener('hashchange', poll);
document.addEventListener('visibilitychange', () => document.hidden || view.paused || poll());
followTheme();
poll();
