// The small pieces that panels are made of. A tone is a colour of the style sheet, named after an index state or a scan type.

const pill = (tone, text = words(tone)) => el('span.pill', {'data-tone': tone}, text);
const dot = (tone, title) => el('i.dot', {'data-tone': tone, title});
const empty = text => el('p.empty', text);
const name = text => el('bdi.name', {title: text}, text);
const code = parts => el('code', parts.join(', '));

const tableAddress = tableName => `#${new URLSearchParams({table: tableName})}`;
const withCommas = parts => parts.map((part, i) => i === 0 ? part : [', ', part]);

/** Links those of some names that are among the application's tables. */
function tableLinks(names, tables) {
  return withCommas(names.map(text => Object.hasOwn(tables, text) ? el('a', {href: tableAddress(text)}, name(text)) : name(text)));
}

/** Shows how long ago something was, and when. */
function moment(time, now) {
  return el('time', {datetime: time}, ago(now - Date.parse(time)), ' ', el('small', dateAndClock(time)));
}

function panel(id, title, aside, ...content) {
  return el('section.panel', {id, 'aria-labelledby': `${id}-title`},
      el('div.heading', el('h3', {id: `${id}-title`}, title), el('div.aside', aside)), content);
}

/** Takes focus, so that keys can scroll it. */
const scroller = (label, content) => el('div.scroll', {tabindex: 0, role: 'group', 'aria-label': label}, content);

/**
 * Draws a row for each item. A column is [title, cell of an item, kind], where the kind is 'number', 'prose' or left out.
 * Cells carry their titles for a narrow page, which shows each row as a card.
 */
function grid(label, items, columns) {
  const heading = ([title, , kind]) => el('th', {scope: 'col', class: kind}, title);
  const row = item => el('tr', columns.map(([title, cell, kind]) => el('td', {class: kind, 'data-title': title}, cell(item))));
  return scroller(label, el('table', el('thead', el('tr', columns.map(heading))), el('tbody', items.map(row))));
}

/** Draws the [term, value] pairs that have a value. */
function facts(pairs) {
  const known = pairs.filter(([, value]) => value != null && value !== false);
  return el('dl.facts', known.map(([term, value]) => el('div', el('dt', term), el('dd', value))));
}

/** Draws {label, value, text, tone} items as bars, on the scale of the largest. */
function bars(items) {
  const largest = Math.max(1, ...items.map(item => item.value));
  return el('ul.bars', items.map(({label, value, text, tone}) => el('li',
      el('span.label', label),
      el('span.track', el('i', {'data-tone': tone, style: `width: ${100 * value / largest}%`})),
      el('span.number', text))));
}
