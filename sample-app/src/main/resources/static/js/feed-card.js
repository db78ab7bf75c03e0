// Shows how the table follows its source, and warns while it does not.

import {$, badge, say, showFacts} from './dom.js';
import {count, duration, label, number} from './format.js';

const SOURCES = {polling: 'a database by polling', postgres: 'PostgreSQL by replication', kafka: 'a Kafka topic'};
const WARNINGS = {
  RECOVERING: 'The table has lost its source, and keeps trying.',
  STOPPED: 'The table has stopped at a change that it cannot hold.',
};

export function showFeed({rowCount, source: {kind, feed}}) {
  const behind = feed.state !== 'LIVE';
  const warning = `${WARNINGS[feed.state] ?? 'The table is catching up.'} The greyed rows may be out of date.`;
  say($('summary'), `${count(rowCount, 'product')} in a table that follows ${SOURCES[kind]}.`);
  say($('behind'), behind ? warning : '');
  document.body.toggleAttribute('data-behind', behind);
  badge($('state'), feed.state, label(feed.state));
  showFacts($('feed'), {
    [behind ? 'Not live for' : 'Lag']: feed.lagMillis < 1 ? 'Under 1 ms' : duration(feed.lagMillis),
    'Changes applied': number(feed.applied),
    'Changes skipped': feed.skipped > 0 && number(feed.skipped),
    'Reloads': number(feed.reloads),
    'Last error': (behind || feed.skipped > 0) && feed.lastError,
  });
}
