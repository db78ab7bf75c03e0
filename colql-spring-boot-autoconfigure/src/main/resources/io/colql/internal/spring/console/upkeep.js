// What keeps a table's rows current, bounded and saved.

const every = (millis, otherwise) => millis ? `every ${duration(millis)}` : otherwise;

function feedPanel({kind, refreshMillis, lastError: presentError, feed}) {
  return panel('feed', 'Feed', pill(feedTone(feed), words(feed.state)), facts([
    ['Kind', kind],
    ['Doing', feed.activity],
    [feed.state === 'LIVE' ? 'Lag' : 'Behind by', duration(feed.lagMillis)],
    ['Changes', `${count(feed.applied)} applied, ${count(feed.skipped)} skipped`],
    ['Reloads', `${count(feed.reloads)} done, ${every(refreshMillis, 'on demand')}`],
    ['Mended by checks', feed.mended ? `${count(feed.mended)} rows` : null],
    [presentError || !feed.lastError ? 'Last error' : 'Earlier error', feed.lastError ?? 'none'],
  ]));
}

function sourcePanel(source, now) {
  const loading = source.loading && pill('REBUILDING', `Loading: ${plural(source.rowsRead ?? 0, 'row')}`);
  return panel('source', 'Source', loading, facts([
    ['Kind', source.kind],
    ['Refresh', every(source.refreshMillis, 'on demand')],
    ['Loads', `${count(source.loadCount)} done, ${count(source.failureCount)} failed`],
    ['Last loaded', source.lastLoadTime && moment(source.lastLoadTime, now)],
    ['That load', source.lastLoadTime && `${plural(source.lastLoadRows, 'row')} in ${duration(source.lastLoadMillis)}`],
  ]));
}

function retentionPanel({expireColumn, expireAfterMillis, maxRows, removedRows}, rowCount) {
  return panel('retention', 'Retention', null, facts([
    ['Rows expire', expireColumn != null && [`${duration(expireAfterMillis)} after `, name(expireColumn)]],
    ['Most rows', maxRows != null && `${count(maxRows)}, ${percent(rowCount, maxRows)} used`],
    ['Removed', plural(removedRows, 'row')],
  ]));
}

function snapshotPanel(snapshot, now) {
  return panel('snapshot', 'Snapshot', null, facts([
    ['Restored at start-up', snapshot.restored ? 'yes' : 'no'],
    ['Written', every(snapshot.intervalMillis, 'at shutdown')],
    ['Writes', `${count(snapshot.writeCount)} done, ${count(snapshot.failureCount)} failed`],
    ['Last written', snapshot.lastWriteTime && moment(snapshot.lastWriteTime, now)],
    ['That write', snapshot.lastWriteTime && `${bytes(snapshot.lastWriteBytes)} in ${duration(snapshot.lastWriteMillis)}`],
  ]));
}

function upkeepPanels({source, retention, snapshot, rowCount}, now) {
  return [
    source && (source.feed ? feedPanel(source) : sourcePanel(source, now)),
    retention && retentionPanel(retention, rowCount),
    snapshot && snapshotPanel(snapshot, now),
  ];
}
