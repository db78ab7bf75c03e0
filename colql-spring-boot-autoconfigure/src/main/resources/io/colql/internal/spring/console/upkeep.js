// What keeps a table's rows current, bounded and saved.

const every = (millis, otherwise) => millis ? `every ${duration(millis)}` : otherwise;

const FEED_KINDS = {postgres: 'Follows PostgreSQL', kafka: 'Follows Kafka', polling: 'Polls a database'};

function feedKind({kind, feed: {polling}}) {
  return polling ? `Polls ${every(polling.intervalMillis, 'without a pause')}` : FEED_KINDS[kind] ?? 'Follows a feed bean';
}

function feedPanel({kind, refreshMillis, lastError: presentError, feed}) {
  return panel('feed', 'Feed', pill(feedTone(feed), words(feed.state)), facts([
    ['Kind', kind],
    ['Doing', feed.activity],
    ['Changes', `${count(feed.applied)} applied, ${count(feed.skipped)} skipped`],
    ['Reloads', `${count(feed.reloads)} done, ${every(refreshMillis, 'on demand')}`],
    // An error that lasts is among the notices.
    [feed.skippedSinceReload ? 'Last error' : 'Earlier error', !presentError && feed.lastError && code([feed.lastError])],
  ]));
}

function checkPanel({mended, polling: {checks, checkCount, checkingMillis, lastCheckTime, lastMending: last}}, now) {
  const title = 'Check for missed changes';
  if (!checks) return panel('check', title, null, empty('Checks are off, so a row that is deleted at the source stays until a reload.'));
  return panel('check', title, checkingMillis > SECOND && pill('REBUILDING', `Checking for ${duration(checkingMillis)}`), facts([
    ['Checks', `${count(checkCount)} done`],
    ['Last check', lastCheckTime && moment(lastCheckTime, now)],
    ['Mended in all', plural(mended, 'row')],
    ['Last mended', last && [`${count(last.added)} added, ${count(last.updated)} updated, ${count(last.deleted)} deleted, `, moment(last.time, now)]],
  ]));
}

function sourcePanel(source, now) {
  const loading = source.loading && pill('REBUILDING', `Loading: ${plural(source.rowsRead ?? 0, 'row')}`);
  return panel('source', 'Source', loading, facts([
    ['Kind', source.kind],
    ['Refresh', every(source.refreshMillis, 'on demand')],
    ['Loads', `${count(source.loadCount)} done, ${count(source.failureCount)} failed`],
    ['Last loaded', source.lastLoadTime && moment(source.lastLoadTime, now)],
    ['Last load', source.lastLoadTime && `${plural(source.lastLoadRows, 'row')} in ${duration(source.lastLoadMillis)}`],
  ]));
}

function retentionPanel({expireColumn, expireAfterMillis, maxRows, removedRows}, rowCount) {
  return panel('retention', 'Retention', null, facts([
    ['Rows expire', expireColumn != null && [`${duration(expireAfterMillis)} after `, name(expireColumn)]],
    ['Row limit', maxRows != null && `${count(maxRows)}, ${percent(rowCount, maxRows)} used`],
    ['Removed', plural(removedRows, 'row')],
  ]));
}

function snapshotPanel(snapshot, now) {
  return panel('snapshot', 'Snapshot', null, facts([
    ['Restored at start-up', snapshot.restored ? ['from a file written ', moment(snapshot.restoredFileTime, now)] : 'no'],
    ['Written', every(snapshot.intervalMillis, 'at shutdown')],
    ['Writes', `${count(snapshot.writeCount)} done, ${count(snapshot.failureCount)} failed`],
    ['Last written', snapshot.lastWriteTime && moment(snapshot.lastWriteTime, now)],
    ['Last write', snapshot.lastWriteTime && `${bytes(snapshot.lastWriteBytes)} in ${duration(snapshot.lastWriteMillis)}`],
  ]));
}

function upkeepPanels({source, retention, snapshot, rowCount}, now) {
  return [
    source && (source.feed ? feedPanel(source) : sourcePanel(source, now)),
    source?.feed?.polling && checkPanel(source.feed, now),
    retention && retentionPanel(retention, rowCount),
    snapshot && snapshotPanel(snapshot, now),
  ];
}
