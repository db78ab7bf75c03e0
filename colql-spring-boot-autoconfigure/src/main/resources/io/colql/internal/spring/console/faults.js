// What is wrong with a table. The summaries are enough to tell, so the list of tables and the table's page agree.

const PATIENCE_MILLIS = 10 * SECOND;

const FEED_FAULTS = {
  RECOVERING: ['Feed broken', 'The rows may be old. The feed keeps trying to reconnect.'],
  STOPPED: ['Feed stopped', 'The rows may be old. Correct the change at the source, and refresh the table if the feed stays stopped.'],
  CLOSED: ['Feed closed', 'The table no longer follows its source.'],
};

const failure = (label, effect, error) => ({tone: 'FAILED', label, effect, error});
const warning = (label, effect, error) => ({tone: 'DIRTY', label, effect, error});

/** Work that hangs never fails, so it shows only by taking far longer than it did the last time. */
const overdue = (millis, lastMillis) => millis > Math.max(PATIENCE_MILLIS, 3 * (lastMillis ?? 0));

function feedFaults({feed, lastError}, ready) {
  const {state, lagMillis, skippedSinceReload, polling} = feed;
  const behind = ready && lagMillis > PATIENCE_MILLIS + 2 * (polling?.intervalMillis ?? 0);
  return [
    state in FEED_FAULTS ? failure(...FEED_FAULTS[state], lastError)
        : !ready ? warning('Not caught up', 'The feed has not yet read all of its source.', feed.activity)
        : behind && warning('Feed behind', `Changes of the last ${duration(lagMillis)} may be missing.`, feed.activity),
    skippedSinceReload > 0 && warning('Changes skipped',
        `The table refused ${plural(skippedSinceReload, 'change')}, so rows may be old or missing. Correct the source, and refresh the table.`),
    overdue(polling?.checkingMillis, polling?.lastReadMillis)
        && warning('Check overdue', `It has run for ${duration(polling.checkingMillis)}. Deleted rows stay until it ends.`),
  ];
}

function loadFaults({lastError, loading, loadingMillis, lastLoadMillis}, ready) {
  const rows = ready ? 'The table keeps its earlier rows.' : 'The table has no rows yet.';
  return [
    lastError ? failure('Load failed', rows, lastError) : !ready && warning('Not loaded', 'The first load has not ended.'),
    overdue(loadingMillis, lastLoadMillis)
        && warning('Load overdue', `It has ${loading ? 'been under way' : 'waited for a thread'} for ${duration(loadingMillis)}. ${rows}`),
  ];
}

/** Returns the faults that leave a table's rows old, or unreadable. */
function rowFaults({source, view, ready}) {
  return [
    source && (source.feed ? feedFaults(source, ready) : loadFaults(source, ready)),
    view?.failure && failure('View failed', 'Reading it fails until a write to its sources removes the cause.', view.failure),
    view?.behind && warning('View behind', 'It shows the last moment that its sources shared, until all of them are live again.'),
  ].flat().filter(Boolean);
}

function snapshotFaults({lastError, restoreError, writingMillis, lastWriteMillis}) {
  const risk = 'A restart would not find the latest rows in the file.';
  return [
    lastError && failure('Snapshot failed', risk, lastError),
    overdue(writingMillis, lastWriteMillis) && warning('Snapshot overdue', `The write was due ${ago(writingMillis)}. ${risk}`),
    restoreError && warning('Snapshot not restored', 'The file found at start-up was renamed to end in .unusable.', restoreError),
  ];
}

/** Returns {tone, label, effect, error} for each fault that lasts. A view also suffers from those of the tables under it. */
function faultsOf(table, tables) {
  const troubled = table.view?.upstream.filter(source => Object.hasOwn(tables, source) && rowFaults(tables[source]).length > 0) ?? [];
  return [
    rowFaults(table),
    troubled.length > 0 && warning('Source has a fault', ['Its rows may be old or missing. See ', tableLinks(troubled, tables), '.']),
    table.snapshot && snapshotFaults(table.snapshot),
    table.indexes.filter(index => index.lastError)
        .map(index => failure('Rebuild failed', ['Answers stay exact without ', name(index.name), '.'], index.lastError)),
  ].flat().filter(Boolean);
}

/** Returns one fault for each label, failures first. */
function distinctFaults(faults) {
  return [...Map.groupBy(faults, fault => fault.label).values()].map(([first]) => first)
      .sort((a, b) => (b.tone === 'FAILED') - (a.tone === 'FAILED'));
}

const feedTone = ({state}) => state === 'LIVE' ? 'FRESH' : state in FEED_FAULTS ? 'FAILED' : 'REBUILDING';

/** Returns the age of a table's rows at a time, or null if nothing is known of it. */
function rowAge({rowsTime, source}, time) {
  return rowsTime == null ? null : source?.feed?.lagMillis ?? Math.max(0, time - Date.parse(rowsTime));
}
