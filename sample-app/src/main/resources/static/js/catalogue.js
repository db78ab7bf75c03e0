// The page of the catalogue.

import {$, element, onPress, replaceKeepingFocus, tableRow} from './dom.js';
import {edit} from './editor.js';
import {showFacets} from './facets.js';
import {showFeed} from './feed-card.js';
import {dateAndTime, number} from './format.js';
import {Live} from './live.js';
import {showDeleted} from './plan-card.js';
import {startSearch} from './search.js';
import {poll} from './service.js';

const TYPING_PAUSE = 100;

/** The rows in view, as JSON, to tell which of the next ones are new. */
let shown = new Set();

function showProducts({rows, facets}, isUpdate) {
  const isNew = product => isUpdate && !shown.has(JSON.stringify(product));
  replaceKeepingFocus($('rows'), rows.map(product => productRow(product, isNew(product))));
  shown = new Set(rows.map(product => JSON.stringify(product)));
  showFacets(facets);
}

function showTable(table) {
  showFeed(table);
  showDeleted(table);
}

function productRow(product, isNew) {
  const name = element('button', {id: `edit-${product.id}`, type: 'button', ariaLabel: `Edit ${product.name}`}, product.name);
  onPress(name, () => edit(product));
  const row = tableRow($('table'), [
    name, product.tags.join(', '), dateAndTime(product.updatedAt), number(product.stock), number(product.price, 2),
  ]);
  row.classList.toggle('changed', isNew);
  return row;
}

showFacets([], new URLSearchParams(location.search).getAll('tag'));
startSearch({path: 'products', noun: 'product', show: showProducts});

let typing;
$('search').elements.name.addEventListener('input', () => {
  clearTimeout(typing);
  typing = setTimeout(() => $('search').requestSubmit(), TYPING_PAUSE);
});

new Live(document.querySelectorAll('.of-table'), showTable)
    .follow(signal => poll('actuator/colql/products', () => 1000, signal));

onPress($('add'), () => edit());
