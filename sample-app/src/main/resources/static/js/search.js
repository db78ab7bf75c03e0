// A search form and its pager. The search is kept in the page's address, and its result is watched.

import {$, onPress, say} from './dom.js';
import {count, number} from './format.js';
import {Live} from './live.js';
import {showPlan} from './plan-card.js';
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
  /** When the search was sent, until its first answer. Later ones come unasked, and have no round trip. */
  let askedAt = null;

  function search(page) {
    criteria = new URLSearchParams(new FormData(form));
    shownPage = null;
    $('previous').ariaDisabled = $('next').ariaDisabled = true;
    turnTo(page);
  }

  function turnTo(page) {
    wantedPage = page;
    history.replaceState(null, '', `?${criteria}&page=${page}`);
    results.follow(signal => {
      askedAt = performance.now();
      return watchOrPoll(path, `${criteria}&offset=${rowsBefore(page)}&limit=${PAGE_ROWS}`, signal);
    });
  }

  function accept(result) {
    const lastPage = Math.max(1, Math.ceil(result.total / PAGE_ROWS));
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
    $('previous').ariaDisabled = shownPage === 1;
    $('next').ariaDisabled = shownPage === lastPage;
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
  // These go by the page in view, so presses that get no answer do not add up.
  onPress($('previous'), () => turnTo(shownPage - 1));
  onPress($('next'), () => turnTo(shownPage + 1));

  const address = new URLSearchParams(location.search);
  fill(form, address);
  search(/^[1-9]\d{0,8}$/.test(address.get('page')) ? Number(address.get('page')) : 1);
  return results;
}

const rowsBefore = page => (page - 1) * PAGE_ROWS;

function fill(form, address) {
  for (const field of form.querySelectorAll('select, input:not([type=checkbox])')) {
    if (address.has(field.name)) field.value = address.get(field.name);
    if (field.selectedIndex === -1) field.selectedIndex = 0;
  }
}
