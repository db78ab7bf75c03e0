// Shows how the tables follow their source, and warns while one does not.

import {$, badge, say, showFacts} from './dom.js';
import {count, duration, label, number} from './format.js';

const SOURCES = {polling: 'a database by polling', postgres: 'PostgreSQL by replication', kafka: 'Kafka'};
const WARNINGS = {
  RECOVERING: 'has lost its source, and keeps trying',
  STOPPED: 'has stopped at a change that it cannot hold',
};

export function showFeeds(products, inventory) {
  const feeds = [products, inventory].map(table => table.source.feed);
  const total = figure => feeds[0][figure] + feeds[1][figure];
  const feed = feeds.find(each => each.state !== 'LIVE') ?? feeds.find(each => each.skipped > 0) ?? feeds[0];
  const behind = feed.state !== 'LIVE';
  const warning = `The table of ${feed === feeds[0] ? 'products' : 'stock'} ${WARNINGS[feed.state] ?? 'is catching up'}.`;
  say($('summary'), `${count(products.rowCount, 'product')} and their stock, in two tables that follow ${SOURCES[products.source.kind]}.`);
  say($('behind'), behind ? `${warning} The greyed rows may be out of date.` : '');
  document.body.toggleAttribute('data-behind', behind);
  badge($('state'), feed.state, label(feed.state));
  showFacts($('feed'), {
    [behind ? 'Not live for' : 'Lag']: feed.lagMillis < 1 ? 'Under 1 ms' : duration(feed.lagMillis),
    'Changes applied': number(total('applied')),
    'Changes skipped': total('skipped') > 0 && number(total('skipped')),
    'Reloads': number(total('reloads')),
    'Last error': (behind || feed.skipped > 0) && feed.lastError,
  });
}
