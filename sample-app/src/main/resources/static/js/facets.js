// Shows tags as checkboxes of the search form, with the number of matches that have each.

import {$, element, replaceKeepingFocus} from './dom.js';
import {number} from './format.js';

/** Shows the facets in alphabetical order, so that they stay in place. A chosen tag stays even if nothing has it. */
export function showFacets(facets, chosen = new FormData($('search')).getAll('tag')) {
  const counts = new Map([...chosen.map(tag => [tag, 0]), ...facets.map(({tag, count}) => [tag, count])]);
  const checkbox = tag => element('label', {},
      element('input', {type: 'checkbox', name: 'tag', value: tag, id: `tag-${tag}`, checked: chosen.includes(tag)}),
      element('span', {}, tag),
      element('small', {}, number(counts.get(tag))));
  replaceKeepingFocus($('facets'), [...counts.keys()].sort((a, b) => a.localeCompare(b)).map(checkbox));
}
