// One table's page: its main figures and notices, and then the panels.

function memoryShares({dataBytes, indexBytes}, view) {
  const shares = [`${bytes(dataBytes)} data`, `${bytes(indexBytes)} indexes`, view?.stateBytes && `${bytes(view.stateBytes)} totals`];
  return withCommas(shares.filter(Boolean).map(share => el('span', share)));
}

function tiles({name: tableName, rowCount, deletedRows, memory, indexes, scans, source, view}, {tables, time, samples}) {
  const tile = (title, value, note) => el('div.panel', el('dt', title), el('dd', el('b', value), el('small', note)));
  const fresh = indexes.filter(index => index.state === 'FRESH').length;
  const perSecond = samples.length ? `${rounded(sum(Object.values(samples.at(-1))))} a second` : 'Since start-up';
  const age = rowAge(tables[tableName], time);
  return el('dl.tiles',
      tile('Rows', count(rowCount), deletedRows ? `${count(deletedRows)} deleted, not yet compacted`
          : rowCount ? `${bytes(memory.totalBytes / rowCount)} a row` : 'Empty'),
      tile('Memory', bytes(memory.totalBytes), memoryShares(memory, view)),
      age != null && tile('Age of rows', duration(age), `As of ${age < HOUR ? clock(time - age) : dateAndClock(time - age)}`),
      source?.feed && tile('Feed', words(source.feed.state), feedKind(source)),
      tile('Reads', count(sum(Object.values(scans))), perSecond),
      indexes.length > 0 && tile('Fresh indexes', `${fresh} of ${indexes.length}`, 'Answers are always exact'));
}

function notices(table, tables) {
  const fault = ({tone, label, effect, error}) =>
      el('p.notice', {'data-tone': tone}, el('b', label), ' ', effect, error && el('code.line', error));
  const {source, snapshot, ready} = table;
  const onlyRestored = snapshot?.restored && source && (source.feed ? !ready : source.loadCount === 0);
  return el('div.notices', {id: 'notices'},
      faultsOf(table, tables).map(fault),
      onlyRestored && el('p.notice', el('b', 'Restored'), ' The table serves the rows of its snapshot until it has read its source.'),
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
function tablePage(table, context) {
  const {tables, now, samples} = context;
  const detailed = Boolean(table.columns);
  return [
    el('h2', name(table.name)),
    tiles(table, context),
    notices(table, tables),
    el('div.row', {id: 'upkeep'}, table.view && viewPanel(table.view, tables), upkeepPanels(table, now)),
    dependentViewsPanel(table.name, tables),
    indexesPanel(table, tables),
    table.monitored && table.indexes.length > 0 && timelinePanel(table, context),
    el('div.row', readsPanel(table, samples), detailed && [schedulerPanel(table), memoryPanel(table)]),
    detailed && slowQueriesPanel(table, now),
  ];
}

function missingTablePage(tableName) {
  if (tableName == null) {
    return empty('This application has no tables. Annotate a record with @ColqlTable, or add one under colql.tables.');
  }
  return [el('h2', 'No such table'), el('p', 'This application has no table named ', name(tableName), '. Choose one from the list.')];
}
