// A table's slow queries and writes, each with the work that it did.

// By fallback reason or reason code. One that is missing here is shown in its own words.
const FINDINGS = {
  INDEX_SELECTED: 'Read the index',
  INDEX_ORDER: 'Read in the order of',
  NO_PREDICATES: 'No condition narrows the rows',
  NO_INDEX_FOR_COLUMN: 'No index for the condition',
  RANGE_WITHOUT_SORTED_INDEX: 'No sorted index for the range',
  TOO_MANY_CANDIDATES: 'Too many matches for an index to help',
  UNSUPPORTED_OPERATOR: 'No index serves the operator',
  CALLBACK_FILTER: 'A callback tests every row',
};

/** How the rows were found comes last, and the mere lack of a condition only if there is nothing else to say. */
function causes(query) {
  const {waitMillis, paidForRebuild, groupedBy, sortedBy, totalIndexes, reasonCode, fallbackReason, selectedIndex} = query;
  const wait = waitMillis > 0 && `Waited ${duration(waitMillis)} for another write`;
  // If the wait took nearly all of the time, how the rows were found is not why it was slow.
  if (!reasonCode || waitMillis > 0.9 * query.durationMillis) return [wait];
  const work = [
    wait,
    paidForRebuild && 'Rebuilt an index',
    groupedBy.length > 0 && ['Grouped by ', code(groupedBy)],
    sortedBy.length > 0 && ['Sorted by ', code(sortedBy)],
    totalIndexes.length > 0 && ['Took the total from ', code(totalIndexes)],
  ].filter(Boolean);
  const reason = fallbackReason === 'NONE' ? reasonCode : fallbackReason;
  const finding = [FINDINGS[reason] ?? words(reason), selectedIndex && [' ', code([selectedIndex])]];
  return reason === 'NO_PREDICATES' && work.length > 0 ? work : [...work, finding];
}

function slowQueriesPanel({slowQueries, monitored}, now) {
  const columns = [
    ['When', query => moment(query.time, now), 'prose'],
    ['Query', query => [query.operation, query.predicates.length > 0 && [' ', code(query.predicates)]], 'prose'],
    ['Why', query => el('ul.causes', causes(query).map(cause => el('li', cause))), 'prose'],
    ['Duration', query => duration(query.durationMillis), 'number'],
    ['Rows scanned', query => query.scanType && count(query.rowsScanned), 'number'],
    ['Results', query => query.scanType && count(query.resultCount), 'number'],
    ['Read by', query => query.scanType && pill(query.scanType, SCANS[query.scanType])],
  ];
  const none = monitored ? 'Nothing has been slow.' : 'Queries are not timed on a view, or on a table built without ColTableFactory.';
  return panel('slow-queries', 'Slow queries and writes', null,
      slowQueries.length ? grid('Slow queries', slowQueries.toReversed(), columns) : empty(none));
}
