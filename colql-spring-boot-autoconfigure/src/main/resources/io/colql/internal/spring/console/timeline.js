// The states that each index has been in, and the events behind them.

const STATES = ['FRESH', 'DIRTY', 'QUEUED', 'REBUILDING', 'FAILED'];
const WINDOWS = [['1 min', MINUTE], ['10 min', 10 * MINUTE], ['1 h', HOUR], ['24 h', DAY]];

/** Returns an index's states as spans of time. The server keeps only so many events: what came before is unknown. */
function spans(index, events, end) {
  const changes = events.filter(event => event.index === index.name)
      .map(event => ({state: event.type === 'DROPPED' ? null : event.state, from: Date.parse(event.time)}))
      .filter((change, i, all) => change.state !== all[i - 1]?.state);
  if (changes.length === 0) changes.push({state: index.state, from: events.length ? Date.parse(events[0].time) : end});
  return changes.map((change, i) => ({...change, to: changes[i + 1]?.from ?? end})).filter(span => span.state);
}

/** Each span is placed by its own time, so that the least width of a brief one pushes no other aside. */
function lane(index, events, end, width) {
  const share = millis => `${(100 * millis / width).toFixed(3)}%`;
  const segment = ({state, from, to}) => el('i', {
    'data-tone': state,
    title: `${words(state)} from ${dateAndClock(from)}, for ${duration(to - from)}`,
    style: `right: ${share(end - to)}; width: ${share(to - Math.max(from, end - width))}`,
  });
  const visible = spans(index, events, end).filter(span => span.to >= end - width);
  const label = `${index.name}: ${visible.map(span => words(span.state)).join(', ')}`;
  return el('div.lane', {role: 'img', 'aria-label': label}, visible.map(segment));
}

function axis(end, width) {
  const weekdayAndClock = time => new Date(time).toLocaleString('en-GB', {weekday: 'short', hour: '2-digit', minute: '2-digit'});
  const label = width < DAY ? clock : weekdayAndClock;
  return el('div.axis', [1, 0.75, 0.5, 0.25, 0].map(part => el('span', label(end - part * width))));
}

function eventList(events, now) {
  return grid('Events', events.toReversed(), [
    ['When', event => moment(event.time, now), 'prose'],
    ['Index', event => name(event.index), 'prose'],
    ['Event', event => words(event.type) + (event.error ? `: ${event.error}` : ''), 'prose'],
    ['State', event => pill(event.state)],
    ['Mode', event => event.mode && words(event.mode)],
    ['Work', event => event.durationMillis > 0 && duration(event.durationMillis), 'number'],
  ]);
}

/** It ends when the table was read, since nothing is known of the time after. */
function timelinePanel({indexes, events}, {time, now, timelineWidth: width, showEvents}) {
  const end = Math.max(time, ...events.slice(-1).map(event => Date.parse(event.time)));
  const windows = el('div.choice', {role: 'group', 'aria-label': 'Time shown'}, WINDOWS.map(([label, millis]) =>
      el('button', {type: 'button', 'data-window': millis, 'aria-pressed': millis === width}, label)));
  return panel('timeline', 'Timeline', windows,
      el('div.lanes', indexes.map(index => [name(index.name), lane(index, events, end, width)]), el('span'), axis(end, width)),
      el('div.heading', {'data-key': 'legend'},
          el('ul.legend', STATES.map(state => el('li', dot(state), words(state)))),
          el('button.quiet', {type: 'button', 'data-events': '', 'aria-expanded': showEvents},
              `${showEvents ? 'Hide' : 'Show'} ${plural(events.length, 'event')}`)),
      showEvents && eventList(events, now));
}
