// A search form and its pager. The search is kept in the page's address, and its result is watched.

import {$, element, say, typed} from './dom.js';
import {count, number} from './format.js';
import {Live} from './live.js';
import {warn} from './outcome.js';
import {showPlan} from './plan-card.js';
import {onPress} from './press.js';
import {watchOrPoll} from './service.js';

const PAGE_ROWS = 15;

/**
 * Starts the search that the address names, or else the form's default. `show` gets each result, and whether it is
 * an update of the page that was shown before.
 */
export function startSearch({path, noun, show}) {
  const form = $('search');
  const results = new Live(document.querySelectorAll('.of-search'), accept);
  let criteria;
  let wantedPage;
  let shownPage = null;
  let lastPage;
  /** When the search was sent, until its first answer. Later ones come unasked, and have no round trip. */
  let askedAt = null;

  function search(page) {
    criteria = new URLSearchParams(new FormData(form));
    textFields(form).forEach(field => criteria.set(field.name, typed(field)));
    shownPage = null;
    lastPage = Infinity;
    turnTo(page);
  }

  function turnTo(page) {
    wantedPage = page;
    showPager();
    history.replaceState(null, '', `?${criteria}&page=${page}`);
    results.follow(signal => {
      askedAt = performance.now();
      return watchOrPoll(path, `${criteria}&offset=${rowsBefore(page)}&limit=${PAGE_ROWS}`, signal);
    });
  }

  function showPager() {
    $('previous').ariaDisabled = wantedPage === 1;
    $('next').ariaDisabled = wantedPage === lastPage;
  }

  /** Each press counts, however quick. But during an outage they show nothing, so they do not add up. */
  function step(pages) {
    const from = results.failure ? shownPage : wantedPage;
    if (from !== null) turnTo(Math.max(1, from + pages));
  }

  function accept(result) {
    lastPage = Math.max(1, Math.ceil(result.total / PAGE_ROWS));
    if (wantedPage > lastPage) {
      turnTo(lastPage);
      return;
    }
    const isUpdate = shownPage === wantedPage;
    shownPage = wantedPage;
    const before = rowsBefore(shownPage);
    say($('total'), count(result.total, noun));
    say($('window'), result.total > 0 ? `${number(before + 1)} to ${number(before + result.rows.length)}` : '');
    $('nothing').hidden = result.total > 0;
    showPager();
    showPlan(result.plan, isUpdate, askedAt && performance.now() - askedAt);
    askedAt = null;
    show(result, isUpdate);
  }

  form.addEventListener('submit', event => {
    event.preventDefault();
    search(1);
  });
  form.addEventListener('change', event => {
    if (event.target.matches('select, [type=checkbox]')) form.requestSubmit();
  });
  onPress($('previous'), () => step(-1));
  onPress($('next'), () => step(1));

  const address = new URLSearchParams(location.search);
  fill(form, address);
  search(/^[1-9]\d{0,8}$/.test(address.get('page')) ? Number(address.get('page')) : 1);
  return results;
}

const rowsBefore = page => (page - 1) * PAGE_ROWS;

const textFields = form => [...form.querySelectorAll('select, input:not([type=checkbox])')];

/** Puts the address's search into the form as it is, with nothing added, and says what has no place there. */
function fill(form, address) {
  const fields = textFields(form);
  const isFilter = field => field.name !== 'sort';
  const hasFilter = fields.some(field => isFilter(field) && address.has(field.name));
  const unused = new URLSearchParams(address);
  for (const field of fields) {
    const value = address.get(field.name) ?? (hasFilter && isFilter(field) ? '' : field.value);
    field.value = value;
    if (field.selectedIndex === -1) field.add(element('option', {value, selected: true}, value));
    unused.delete(field.name, value);
  }
  const ignored = [...unused].filter(([name]) => name !== 'page' && !form.elements[name]);
  const repeated = [...unused].filter(([name]) => fields.some(field => field.name === name));
  const left = new URLSearchParams([...ignored, ...repeated]);
  if (left.size > 0) warn(`This page has no field for ${left} in its address, and searches without that.`);
}
