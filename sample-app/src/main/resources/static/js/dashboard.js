// The page of the dashboard.

import {showChart} from './chart.js';
import {$, element, flash, patch, say} from './dom.js';
import {count, day, duration, number} from './format.js';
import {Live} from './live.js';
import {postOnPress} from './outcome.js';
import {watchOrPoll} from './service.js';

let today = null;

function showDashboard({count: orders, revenue, days, topProducts}) {
  today = days.at(-1);
  showFigure($('revenue'), number(revenue, 2));
  showFigure($('orders'), number(orders));
  showFigure($('average'), orders > 0 ? number(revenue / orders, 2) : '–');
  showFigure($('today'), number(today.revenue, 2));
  say($('today-label'), `Today, ${day(today.day)}`);
  showChart(days);
  patch($('top'), topProducts.map(product => topProduct(product, topProducts[0].revenue)));
  $('nothing').hidden = topProducts.length > 0;
}

function showFigure(node, text) {
  if (node.textContent && node.textContent !== text) flash(node);
  say(node, text);
}

function topProduct({productId, name, count: orders, revenue}, most) {
  const title = name === null
      ? element('span', {}, 'Not in the catalogue')
      : element('a', {href: `catalogue.html?${new URLSearchParams({q: name})}`, title: name}, name);
  return element('li', {id: `top-${productId}`, style: `--share: ${revenue / most}`},
      title, element('small', {}, count(orders, 'order')), element('b', {}, number(revenue, 2)));
}

const figures = new Live(document.querySelectorAll('.of-views'), showDashboard);
figures.follow(signal => watchOrPoll('dashboard', '', signal));

// No commit marks midnight, so the page asks anew once its today is over.
setInterval(() => today && Date.now() - Date.parse(today.day) > 86_400_000 && figures.restart(), 60_000);

postOnPress($('rush'), 'orders/rush', ({placed}, millis) => `You placed ${count(placed, 'order')} in ${duration(millis)}.`);
postOnPress($('reprice'), 'orders/reprice', ({changed}, millis) => `You repriced ${count(changed, 'order')} in ${duration(millis)}.`);
