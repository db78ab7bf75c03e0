// The list of tables, those that need attention, and the executor that they share.

/** Dots say that all is well, so a table has them only while it has no fault and no lengthy load. */
function marks(table, tables) {
  const faults = distinctFaults(faultsOf(table, tables));
  if (faults.length > 0) return faults.map(fault => pill(fault.tone, fault.label));
  if (table.source?.feed?.state === 'RELOADING' || table.source?.loadingMillis > SECOND) return pill('REBUILDING', 'Loading');
  return table.indexes.map(index => dot(index.state, `${index.name}: ${words(index.state)}`));
}

/** Says where a table's rows come from, and how old they are. */
function origin(table, time) {
  const feed = table.source?.feed;
  const age = rowAge(table, time);
  if (table.view) return ['View of ', withCommas(table.view.sources.map(source => el('bdi', source)))];
  if (feed?.state === 'LIVE') return `Live · lag ${duration(feed.lagMillis)}`;
  if (feed) return words(feed.state) + (age == null ? '' : ` · rows ${duration(age)} old`);
  return age != null && `Loaded ${ago(age)}`;
}

function tableLink(tableName, {tables}, time, selected) {
  const table = tables[tableName];
  const from = origin(table, time);
  const filled = table.ready || table.rowCount > 0;
  return el('li', {'data-key': tableName}, el('a', {href: tableAddress(tableName), 'aria-current': selected},
      el('span.heading', name(tableName), el('span.marks', marks(table, tables))),
      el('small', filled ? `${plural(table.rowCount, 'row')} · ${bytes(table.memory.totalBytes)}` : 'No rows yet'),
      from && el('small', from)));
}

/** A narrow page has room for the list or for a table, and leads back to the list by a link. */
function tableList({overview, time}, selected) {
  const names = Object.keys(overview.tables);
  return el('nav', {'aria-label': 'Tables'}, el('h2', 'Tables'),
      names.length > 1 && el('a', {id: 'all-tables', href: '#'}, `‹ All ${count(names.length)} tables`),
      el('ul', names.map(tableName => tableLink(tableName, overview, time, tableName === selected))));
}

/** Names the tables that have each fault. It tops the page, however long the list is. */
function attention(tables) {
  const all = Object.entries(tables).flatMap(([tableName, table]) =>
      distinctFaults(faultsOf(table, tables)).map(fault => ({...fault, tableName})));
  const having = label => all.filter(fault => fault.label === label).map(fault => fault.tableName);
  return el('ul', {id: 'attention', 'aria-label': 'Tables that need attention'}, distinctFaults(all).map(({tone, label}) =>
      el('li', {'data-key': label}, pill(tone, label), ' ', tableLinks(having(label), tables))));
}

function executorFacts(executor) {
  const outOf = (part, whole) => part != null && count(part) + (whole == null ? '' : ` of ${count(whole)}`);
  return el('aside', {id: 'executor'}, el('h2', 'Rebuild executor'), facts([
    ['Type', executor.poolSize == null && el('span', {title: executor.type}, executor.type.split('.').at(-1))],
    ['Busy threads', outOf(executor.activeThreads, executor.poolSize)],
    ['Queued tasks', outOf(executor.queuedTasks, executor.queueCapacity)],
    ['Completed tasks', outOf(executor.completedTasks)],
  ]));
}
