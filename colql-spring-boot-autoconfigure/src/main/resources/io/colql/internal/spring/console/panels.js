// The parts of the page. Each is a function from the endpoint's JSON to an element.

const WINDOWS = [['1 min', 60_000], ['10 min', 600_000], ['1 h', 3_600_000], ['24 h', 86_400_000]];
const READ_SAMPLES = 60;

const pill = (tone, text = words(tone)) => el('span.pill', {'data-tone': tone}, text);
const dot = (tone, title) => el('i.dot', {'data-tone': tone, title});
const empty = text => el('p.empty', text);
const name = text => el('bdi.name', text);

function panel(id, title, aside, ...content) {
  return el('section.panel', {id, 'aria-labelledby': `${id}-title`},
      el('div.heading', el('h3', {id: `${id}-title`}, title), el('div.aside', aside)), content);
}

/** A column whose title starts with '#' holds numbers. The wrapper takes focus, so that keys can scroll it. */
function grid(label, titles, rows) {
  const kind = column => titles[column].startsWith('#') ? '.number' : '';
  return el('div.scroll', {tabindex: 0, role: 'group', 'aria-label': label}, el('table',
      el('thead', el('tr', titles.map((title, column) => el('th' + kind(column), {scope: 'col'}, title.replace('#', ''))))),
      el('tbody', rows.map(cells => el('tr', cells.map((cell, column) => el('td' + kind(column), cell)))))));
}

function facts(pairs) {
  const known = pairs.filter(([, value]) => value != null && value !== false);
  return el('dl.facts', known.map(([term, value]) => el('div', el('dt', term), el('dd', value))));
}

/** Draws {label, value, text, tone} items as bars, on the scale of the largest. */
function bars(items) {
  const largest = Math.max(1, ...items.map(item => item.value));
  return el('ul.bars', items.map(({label, value, text, tone}) => el('li',
      el('span.label', label),
      el('span.track', el('i', {'data-tone': tone, style: `width: ${100 * value / largest}%`})),
      el('span.number', text))));
}

function sidebar(overview, selected) {
  const {executor} = overview;
  const link = ([tableName, table]) => el('li',
      el('button', {type: 'button', 'data-table': tableName, 'aria-current': tableName === selected},
          el('span.heading', name(tableName),
              el('span.dots', table.indexes.map(index => dot(index.state, `${index.name}: ${words(index.state)}`)))),
          el('small', table.ready ? `${plural(table.rowCount, 'row')} · ${bytes(table.memory.totalBytes)}` : 'Not loaded')));
  const outOf = (part, whole) => part != null && count(part) + (whole == null ? '' : ` of ${count(whole)}`);
  return el('aside',
      el('nav', {'aria-label': 'Tables'}, el('h2', 'Tables'), el('ul', Object.entries(overview.tables).map(link))),
      el('section', {id: 'executor'}, el('h2', 'Executor'), facts([
        ['Type', executor.poolSize == null && el('span', {title: executor.type}, executor.type.split('.').at(-1))],
        ['Busy threads', outOf(executor.activeThreads, executor.poolSize)],
        ['Queued tasks', outOf(executor.queuedTasks, executor.queueCapacity)],
        ['Completed tasks', outOf(executor.completedTasks)],
      ])));
}

function tiles(table, samples) {
  const {memory, indexes, scans} = table;
  const tile = (title, value, note) => el('div.panel', el('dt', title), el('dd', el('b', value), el('small', note)));
  const fresh = indexes.filter(index => index.state === 'FRESH').length;
  const perSecond = sum(Object.values(samples.at(-1) ?? {}));
  return el('dl.tiles',
      tile('Rows', count(table.rowCount), table.deletedRows ? `${count(table.deletedRows)} deleted, not yet compacted`
          : table.rowCount ? `${bytes(memory.totalBytes / table.rowCount)} a row` : 'Empty'),
      tile('Memory', bytes(memory.totalBytes), `${bytes(memory.dataBytes)} data, ${bytes(memory.indexBytes)} indexes`),
      tile('Reads', count(sum(Object.values(scans))), `${rounded(perSecond)} a second now`),
      tile('Fresh indexes', `${fresh} of ${indexes.length}`, 'Answers are exact in every state'));
}

function notices(table) {
  const bad = (...text) => el('p.notice.bad', text);
  return el('div.notices', {id: 'notices'},
      !table.ready && el('p.notice', 'This table has not been loaded yet.'),
      !table.columns && el('p.notice', 'The details of this table could not be read, so this is its summary.'),
      table.indexes.filter(index => index.lastError)
          .map(index => bad('The last rebuild of ', name(index.name), ` failed: ${index.lastError}`)),
      table.source?.lastError && bad(`${table.source.feed ? 'The feed' : 'The last load'} failed: ${table.source.lastError}`),
      table.snapshot?.restoreError && bad(`The snapshot was not restored: ${table.snapshot.restoreError}`),
      table.snapshot?.lastError && bad(`The last snapshot was not written: ${table.snapshot.lastError}`),
      table.advice?.map(advice => el('p.notice.advice', el('b', 'Advice '), advice.message)));
}

function indexState(index) {
  if (index.state === 'REBUILDING' && index.chunksTotal > 0) {
    const progress = el('progress', {max: index.chunksTotal, value: index.chunksDone, 'aria-label': `Rebuild of ${index.name}`});
    return el('div.state', pill(index.state), progress, el('small', `${index.chunksDone}/${index.chunksTotal}`));
  }
  return el('div.state', pill(index.state), index.dirtyReason !== 'NONE' && el('small', words(index.dirtyReason)));
}

function lastRebuild(index) {
  if (!index.lastRebuildMode) return el('small', 'None');
  const steps = {
    sort: index.lastSortMillis, merge: index.lastMergeMillis, check: index.lastValidationMillis, apply: index.lastApplyMillis,
  };
  const title = Object.entries(steps).map(([step, millis]) => `${step} ${duration(millis)}`).join(', ');
  return el('span', {title}, duration(sum(Object.values(steps))), el('small', ' ' + index.lastRebuildMode.toLowerCase()));
}

function indexesPanel({indexes}) {
  const titles = ['Index', 'State', '#Pending rows', '#Uses', '#Fallbacks', '#Rebuilds', '#Stale', '#Last rebuild', '#Size'];
  const row = index => [
    name(index.name),
    indexState(index),
    [index.pendingRows, index.useCount, index.fallbackCount, index.rebuildCount, index.staleDiscardCount].map(count),
    lastRebuild(index),
    bytes(index.bytes + index.pinnedBytes),
  ].flat();
  return panel('indexes', 'Indexes', null,
      indexes.length ? grid('Indexes', titles, indexes.map(row)) : empty('This table has no index.'));
}

/** Returns an index's states as spans of time. The server keeps only so many events: what came before is unknown. */
function spans(index, events, now) {
  const changes = events.filter(event => event.index === index.name)
      .map(event => ({state: event.state, from: Date.parse(event.time)}))
      .filter((change, i, all) => change.state !== all[i - 1]?.state);
  if (changes.length === 0) changes.push({state: index.state, from: events.length ? Date.parse(events[0].time) : now});
  changes.unshift({state: null, from: -Infinity});
  return changes.map((change, i) => ({...change, to: changes[i + 1]?.from ?? now}));
}

function timelinePanel({indexes, events}, now, width, showEvents) {
  const start = now - width;
  const segment = ({state, from, to}) => el('i', {
    'data-tone': state,
    title: state && `${words(state)} from ${clock(from)}, for ${duration(Math.max(0, to - from))}`,
    style: `flex-grow: ${Math.max(1, to - Math.max(from, start))}`,
  });
  const lane = index => {
    const visible = spans(index, events, now).filter(span => span.to >= start);
    const label = `${index.name}: ${visible.filter(span => span.state).map(span => words(span.state)).join(', ')}`;
    return [name(index.name), el('div.lane', {role: 'img', 'aria-label': label}, visible.map(segment))];
  };
  const windows = el('div.choice', {role: 'group', 'aria-label': 'Time shown'}, WINDOWS.map(([label, millis]) =>
      el('button', {type: 'button', 'data-window': millis, 'aria-pressed': millis === width}, label)));
  const eventRow = event => [
    clock(event.time), name(event.index), words(event.type) + (event.error ? `: ${event.error}` : ''), pill(event.state),
    event.mode ? words(event.mode) : '', event.durationMillis ? duration(event.durationMillis) : '',
  ];
  return panel('timeline', 'Timeline', windows,
      el('div.lanes', indexes.map(lane), el('span'),
          el('div.axis', [0, 0.25, 0.5, 0.75].map(part => el('span', clock(start + part * width))), el('span', 'now'))),
      el('div.heading',
          el('ul.legend', STATES.map(state => el('li', dot(state), words(state)))),
          el('button.quiet', {type: 'button', 'data-events': '', 'aria-expanded': showEvents},
              `${showEvents ? 'Hide' : 'Show'} ${plural(events.length, 'event')}`)),
      showEvents && grid('Events', ['Time', 'Index', 'Event', 'State', 'Mode', '#Work'], [...events].reverse().map(eventRow)));
}

function readsPanel({scans, fallbacks = {}}, samples) {
  const total = sum(Object.values(scans));
  const peak = Math.max(0, ...samples.map(sample => sum(Object.values(sample))));
  const column = sample => el('div', Object.keys(SCANS).filter(type => sample[type] > 0)
      .map(type => el('i', {'data-tone': type, style: `flex-grow: ${sample[type] / peak}`})));
  const padded = [...Array(READ_SAMPLES - samples.length).fill({}), ...samples];
  const reasons = Object.entries(fallbacks).filter(([, times]) => times > 0);
  return panel('reads', 'Reads', peak > 0 ? `peak ${rounded(peak)} a second` : 'none just now',
      el('div.chart', {role: 'img', 'aria-label': 'Reads a second, over the last minute'}, padded.map(column)),
      bars(Object.entries(SCANS).map(([type, label]) => {
        const value = scans[type] ?? 0;
        return {label, value, tone: type, text: [el('small', count(value) + ' '), el('span.share', percent(value, total))]};
      })),
      reasons.length > 0 && facts(reasons.map(([reason, times]) => [`Fell back: ${words(reason).toLowerCase()}`, count(times)])));
}

function schedulerPanel({scheduler: {policy, decisions}}) {
  const made = Object.entries(decisions).filter(([, times]) => times > 0).sort((a, b) => b[1] - a[1]);
  const item = ([decision, value]) =>
      ({label: el('span', {title: decision}, DECISIONS[decision] ?? words(decision)), value, text: count(value)});
  return panel('scheduler', 'Scheduler decisions', null,
      made.length ? bars(made.map(item)) : empty('No query has met a dirty index.'),
      facts([
        ['Mode', words(policy.mode)],
        ['Background threshold', plural(policy.backgroundThresholdRows, 'row')],
        ['Memory budget', bytes(policy.memoryBudgetBytes)],
      ]));
}

function memoryPanel({columns}) {
  const item = column => ({
    label: el('span', {title: `${column.name} ${column.type}`}, name(column.name), el('small', ' ' + column.type)),
    value: column.bytes,
    text: bytes(column.bytes),
  });
  return panel('memory', 'Memory by column', plural(columns.length, 'column'),
      el('div.scroll', {tabindex: 0, role: 'group', 'aria-label': 'Columns'},
          bars([...columns].sort((a, b) => b.bytes - a.bytes).map(item))));
}

function slowQueriesPanel({slowQueries}) {
  const titles = ['Time', 'Operation', 'Predicates', 'Read by', 'Why', '#Rows scanned', '#Results', '#Duration'];
  const row = query => [
    clock(query.time),
    query.operation,
    query.predicates.length ? el('code', query.predicates.join(', ')) : el('small', 'None'),
    pill(query.scanType, SCANS[query.scanType]),
    [
      query.paidForRebuild ? 'Rebuilt an index' : words(query.fallbackReason === 'NONE' ? query.reasonCode : query.fallbackReason),
      query.selectedIndex && el('small', ' ', name(query.selectedIndex)),
    ],
    count(query.rowsScanned),
    count(query.resultCount),
    duration(query.durationMillis),
  ];
  return panel('slow-queries', 'Slow queries', null,
      slowQueries.length ? grid('Slow queries', titles, [...slowQueries].reverse().map(row)) : empty('No query has been slow.'));
}

function feedPanel({kind, feed}) {
  return panel('source', 'Source', pill(feed.state === 'LIVE' ? 'FRESH' : 'DIRTY', words(feed.state)), facts([
    ['Kind', kind],
    ['Doing', feed.activity],
    ['Lag', duration(feed.lagMillis)],
    ['Changes', `${count(feed.applied)} applied, ${count(feed.skipped)} skipped`],
    ['Reloads', count(feed.reloads)],
  ]));
}

function sourcePanel({source}) {
  if (source.feed) return feedPanel(source);
  return panel('source', 'Source', source.loading && pill('REBUILDING', `Loading: ${plural(source.rowsRead ?? 0, 'row')}`), facts([
    ['Kind', source.kind],
    ['Refresh', source.refreshMillis ? `every ${duration(source.refreshMillis)}` : 'on demand'],
    ['Loads', `${count(source.loadCount)} done, ${count(source.failureCount)} failed`],
    ['Last load', source.lastLoadTime
        && `${clock(source.lastLoadTime)}, ${plural(source.lastLoadRows ?? 0, 'row')} in ${duration(source.lastLoadMillis ?? 0)}`],
  ]));
}

function snapshotPanel({snapshot}) {
  return panel('snapshot', 'Snapshot', null, facts([
    ['Restored at start-up', snapshot.restored ? 'yes' : 'no'],
    ['Written', snapshot.intervalMillis ? `every ${duration(snapshot.intervalMillis)}` : 'at shutdown'],
    ['Writes', `${count(snapshot.writeCount)} done, ${count(snapshot.failureCount)} failed`],
    ['Last write', snapshot.lastWriteTime
        && `${clock(snapshot.lastWriteTime)}, ${bytes(snapshot.lastWriteBytes ?? 0)} in ${duration(snapshot.lastWriteMillis ?? 0)}`],
  ]));
}

/** Draws a table from its details or, when those could not be read, from its summary in the overview. */
function tablePage(table, {samples, now, timelineWidth, showEvents}) {
  const detailed = Boolean(table.columns);
  return el('main',
      el('h2', name(table.name)),
      tiles(table, samples),
      notices(table),
      indexesPanel(table),
      detailed && table.indexes.length > 0 && timelinePanel(table, now, timelineWidth, showEvents),
      el('div.row', readsPanel(table, samples), detailed && [schedulerPanel(table), memoryPanel(table)]),
      detailed && slowQueriesPanel(table),
      el('div.row.halves', table.source && sourcePanel(table), table.snapshot && snapshotPanel(table)));
}
