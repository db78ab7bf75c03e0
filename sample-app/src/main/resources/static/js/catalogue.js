// The page of the catalogue.

import {$, element, flash, patch, say, tableRow} from './dom.js';
import {edit} from './editor.js';
import {showFacets} from './facets.js';
import {showFeeds} from './feed-card.js';
import {alphabetical, number} from './format.js';
import {Live} from './live.js';
import {showDeleted} from './plan-card.js';
import {onPress} from './press.js';
import {startSearch} from './search.js';
import {poll} from './service.js';

const TYPING_PAUSE = 100;

/** The products in view, by the id of their row. */
let shown = new Map();

function showProducts({rows, total, facets, chosenTags, typos}, isUpdate) {
  const before = shown;
  shown = new Map(rows.map(product => [`product-${product.id}`, product]));
  patch($('rows'), [...shown].map(productRow));
  for (const [id, product] of shown) {
    if (isUpdate && JSON.stringify(product) !== JSON.stringify(before.get(id))) flash($(id));
  }
  say($('typos'), typos && total > 0 ? 'No product has exactly these words. These are close.' : '');
  showFacets(facets, chosenTags);
}

function productRow([id, {name, tags, stock, price}]) {
  const button = element('button', {type: 'button', ariaLabel: `Edit ${name}`}, name);
  const units = Object.values(stock);
  const figures = [...units, units.reduce((a, b) => a + b)].map(each => each === 0 ? '–' : number(each));
  return tableRow($('table'), id, [button, alphabetical(tags).join(', '), ...figures, number(price, 2)]);
}

function showTables([products, inventory]) {
  showFeeds(products, inventory);
  showDeleted(products);
}

showFacets([], new URLSearchParams(location.search).getAll('tag'));
startSearch({path: 'products', noun: 'product', show: showProducts});

let typing;
$('search').elements.q.addEventListener('input', () => {
  clearTimeout(typing);
  typing = setTimeout(() => $('search').requestSubmit(), TYPING_PAUSE);
});

new Live(document.querySelectorAll('.of-table'), showTables)
    .follow(signal => poll(['actuator/colql/products', 'actuator/colql/inventory'], () => 1000, signal));

$('rows').addEventListener('click', ({target}) => target.matches('button') && edit(shown.get(target.closest('tr').id)));
onPress($('add'), () => edit());
