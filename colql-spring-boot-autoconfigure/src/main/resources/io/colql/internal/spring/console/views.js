// A materialized view's sources and cost, and the views that a table's commits pay for.

const timePerCommit = ({commits, commitMillis}) => commits > 0 ? duration(commitMillis / commits) : 'none yet';

function viewPanel(view, tables) {
  return panel('view', 'Materialized view', null, facts([
    ['Sources', tableLinks(view.sources, tables)],
    ['Commits followed', count(view.commits)],
    ['Mean time per commit', timePerCommit(view)],
    ['Time in all', duration(view.commitMillis)],
    ['Ran its whole query', `for ${plural(view.recomputations, 'commit')}`],
    ['Memory for totals', bytes(view.stateBytes)],
    ['Indexes added to sources', view.addedIndexes.length > 0 ? withCommas(view.addedIndexes.map(name)) : 'none'],
  ]));
}

/** Returns the names of the views that meet a test. */
const viewsThat = (tables, test) => Object.keys(tables).filter(viewName => tables[viewName].view && test(tables[viewName].view));

function dependentViewsPanel(tableName, tables) {
  const views = viewsThat(tables, view => view.sources.includes(tableName) || view.upstream.includes(tableName));
  return views.length > 0 && panel('views', 'Views of this table', 'Each commit also updates them', grid('Views of this table', views, [
    ['View', viewName => tableLinks([viewName], tables), 'prose'],
    ['Rows', viewName => count(tables[viewName].rowCount), 'number'],
    ['Commits', viewName => count(tables[viewName].view.commits), 'number'],
    ['Per commit', viewName => timePerCommit(tables[viewName].view), 'number'],
    ['Recomputed', viewName => plural(tables[viewName].view.recomputations, 'time'), 'number'],
    ['Memory', viewName => bytes(tables[viewName].memory.totalBytes), 'number'],
  ]));
}
