// What is wrong with a table. Its summary is enough to tell, so the list of tables and the table's page agree.

const FEED_FAULTS = {
  RECOVERING: ['Feed broken', 'The rows may be old, and it keeps trying.'],
  STOPPED: ['Feed stopped', 'The rows may be old. Mend the source, and then refresh the table.'],
  CLOSED: ['Feed closed', 'The rows may be old.'],
};

/** Returns {label, effect, error} for each fault that lasts. */
function faultsOf({source, snapshot, indexes, ready}) {
  const faults = [];
  const add = (label, effect, error) => faults.push({label, effect, error});
  if (source?.feed) {
    if (source.feed.state in FEED_FAULTS) add(...FEED_FAULTS[source.feed.state], source.lastError);
  } else if (source?.lastError) {
    add('Load failed', ready ? 'The table keeps its earlier rows.' : 'It will be tried again.', source.lastError);
  }
  if (snapshot?.lastError) add('Snapshot failed', 'A restart would not find the latest rows in it.', snapshot.lastError);
  for (const index of indexes.filter(index => index.lastError)) {
    add('Rebuild failed', ['Answers stay exact without ', name(index.name), '.'], index.lastError);
  }
  return faults;
}

const feedTone = ({state}) => state === 'LIVE' ? 'FRESH' : state in FEED_FAULTS ? 'FAILED' : 'REBUILDING';

/** A live feed's lag is a delay. That of any other is the time since it was live, or since it started. */
const feedLag = ({state, lagMillis}) => state === 'LIVE' ? `lag ${duration(lagMillis)}` : `${duration(lagMillis)} behind`;
