// The list of tables, and the executor that they share.

function tableLink(tableName, table, selected) {
  const faults = [...new Set(faultsOf(table).map(fault => fault.label))];
  const feed = table.source?.feed;
  const dots = table.indexes.map(index => dot(index.state, `${index.name}: ${words(index.state)}`));
  const href = `#${new URLSearchParams({table: tableName})}`;
  return el('li', {'data-key': tableName}, el('a', {href, 'aria-current': selected},
      el('span.heading', name(tableName),
          el('span.marks', faults.length ? faults.map(label => pill('FAILED', label)) : dots)),
      el('small', table.ready ? `${plural(table.rowCount, 'row')} · ${bytes(table.memory.totalBytes)}` : 'Not loaded'),
      feed && el('small', `${words(feed.state)} · ${feedLag(feed)}`)));
}

function tableList(tables, selected) {
  return el('nav', {'aria-label': 'Tables'}, el('h2', 'Tables'),
      el('ul', Object.entries(tables).map(([tableName, table]) => tableLink(tableName, table, tableName === selected))));
}

function executorFacts(executor) {
  const outOf = (part, whole) => part != null && count(part) + (whole == null ? '' : ` of ${count(whole)}`);
  return el('aside', {id: 'executor'}, el('h2', 'Executor'), facts([
    ['Type', executor.poolSize == null && el('span', {title: executor.type}, executor.type.split('.').at(-1))],
    ['Busy threads', outOf(executor.activeThreads, executor.poolSize)],
    ['Queued tasks', outOf(executor.queuedTasks, executor.queueCapacity)],
    ['Completed tasks', outOf(executor.completedTasks)],
  ]));
}
