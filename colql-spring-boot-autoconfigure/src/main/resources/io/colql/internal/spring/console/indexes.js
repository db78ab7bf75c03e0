// A table's indexes, and the scheduler's decisions about them.

const INDEX_USES = {UNIQUE: 'Unique keys', EQUALITY: 'Equal values', SORTED: 'Ranges and order', SEARCH: 'Word search'};

// A constant that is missing here is shown in its own words.
const DECISIONS = {
  SCHEDULED: 'Sent to the executor',
  SYNC_SMALL_TABLE: 'Rebuilt inline: small table',
  SYNC_EQUALITY: 'Rebuilt inline: equality index',
  SYNC_MODE: 'Rebuilt inline: sync mode',
  FEW_CHANGES: 'Patched: few changes',
  IN_FLIGHT: 'Already under way',
  BACKING_OFF: 'Backing off after a failure',
  MEMORY_BUDGET: 'Over the memory budget',
};

/** Says what an index serves. Its text is read as the engine reads it: a column whose own name is that text wins. */
function indexUse({kind, column}, columns = []) {
  const own = columns.find(candidate => candidate.name === column);
  if (own) return kind !== 'SEARCH' && /^(set|list)\b/.test(own.type) ? 'Elements' : INDEX_USES[kind];
  const parts = column.split('+');
  return (parts.some(part => / collate \S+$/.test(part)) ? 'Alphabetical order' : INDEX_USES[kind])
      + (parts.length > 1 ? `, over ${parts.length} columns` : '')
      + (parts.some(part => /^lower\(.+\)( collate \S+)?$/.test(part)) ? ', in any case' : '');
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

function indexesPanel({name: tableName, indexes, columns}, tables) {
  const addedFor = index => {
    const views = viewsThat(tables, view => view.addedIndexes.includes(`${tableName}.${index.name}`));
    return views.length > 0 && [', added for ', tableLinks(views, tables)];
  };
  return panel('indexes', 'Indexes', null, indexes.length === 0 ? empty('This table has no index.') : grid('Indexes', indexes, [
    ['Index', index => [name(index.name), el('small.line', indexUse(index, columns), addedFor(index))], 'prose'],
    ['State', indexState, 'prose'],
    ['Pending rows', index => count(index.pendingRows), 'number'],
    ['Uses', index => count(index.useCount), 'number'],
    ['Fallbacks', index => count(index.fallbackCount), 'number'],
    ['Rebuilds', index => count(index.rebuildCount), 'number'],
    ['Discarded', index => count(index.staleDiscardCount), 'number'],
    ['Last rebuild', lastRebuild, 'number'],
    ['Size', index => bytes(index.bytes + index.pinnedBytes), 'number'],
  ]));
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
