// One table's page: its main figures and notices, and then the panels.

function tiles({rowCount, deletedRows, memory, indexes, scans, source}, samples) {
  const tile = (title, value, note) => el('div.panel', el('dt', title), el('dd', el('b', value), el('small', note)));
  const fresh = indexes.filter(index => index.state === 'FRESH').length;
  const perSecond = samples.length ? `${rounded(sum(Object.values(samples.at(-1))))} a second` : 'Since start-up';
  return el('dl.tiles',
      tile('Rows', count(rowCount), deletedRows ? `${count(deletedRows)} deleted, not yet compacted`
          : rowCount ? `${bytes(memory.totalBytes / rowCount)} a row` : 'Empty'),
      source?.feed && tile('Feed', words(source.feed.state), feedLag(source.feed)),
      tile('Memory', bytes(memory.totalBytes), `${bytes(memory.dataBytes)} data, ${bytes(memory.indexBytes)} indexes`),
      tile('Reads', count(sum(Object.values(scans))), perSecond),
      tile('Fresh indexes', `${fresh} of ${indexes.length}`, 'Answers are always exact'));
}

function notices(table) {
  const bad = ({label, effect, error}) => el('p.notice.bad', el('b', label), ' ', effect, error && el('code.line', error));
  const restoreError = table.snapshot?.restoreError;
  return el('div.notices', {id: 'notices'},
      faultsOf(table).map(bad),
      restoreError && bad({label: 'Snapshot not restored', effect: 'Its file was set aside.', error: restoreError}),
      !table.ready && el('p.notice', table.source?.feed ? 'This table has not caught up yet.' : 'This table has not been loaded yet.'),
      table.detailsRefused && el('p.notice', 'The server refuses the details of this table, so this is its summary.'),
      table.advice?.map(advice => el('p.notice.advice', el('b', 'Advice'), ' ', advice.message)));
}

function memoryPanel({columns}) {
  const item = column => ({
    label: el('span', {title: `${column.name} ${column.type}`}, name(column.name), el('small', ' ' + column.type)),
    value: column.bytes,
    text: bytes(column.bytes),
  });
  return panel('memory', 'Memory by column', plural(columns.length, 'column'),
      scroller('Columns', bars(columns.toSorted((a, b) => b.bytes - a.bytes).map(item))));
}

/** Draws a table from its details or, without those, from its summary in the overview. */
function tablePage(table, view) {
  const detailed = Boolean(table.columns);
  return [
    el('h2', name(table.name)),
    tiles(table, view.samples),
    notices(table),
    el('div.row', {id: 'upkeep'}, upkeepPanels(table, view.now)),
    indexesPanel(table),
    detailed && table.indexes.length > 0 && timelinePanel(table, view),
    el('div.row', readsPanel(table, view.samples), detailed && [schedulerPanel(table), memoryPanel(table)]),
    detailed && slowQueriesPanel(table, view.now),
  ];
}

function missingTablePage(tableName) {
  if (tableName == null) {
    return empty('This application has no tables. Annotate a record with @ColqlTable, or add one under colql.tables.');
  }
  return [el('h2', 'No such table'), el('p', 'This application has no table named ', name(tableName), '. Choose one from the list.')];
}
