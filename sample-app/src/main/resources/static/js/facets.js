// Shows tags as checkboxes of the search form, with the number of matches that have each.

import {$, element, patch} from './dom.js';
import {alphabetical, number} from './format.js';

/** Shows the facets in alphabetical order, so that they stay in place. A chosen tag stays even if nothing has it. */
export function showFacets(facets, chosen) {
  const counts = new Map([...chosen.map(tag => [tag, 0]), ...facets.map(({tag, count}) => [tag, count])]);
  const checkbox = tag => element('label', {id: `facet-${tag}`},
      element('input', {type: 'checkbox', name: 'tag', value: tag, id: `tag-${tag}`, checked: chosen.includes(tag)}),
      element('span', {}, tag),
      element('small', {}, number(counts.get(tag))));
  patch($('facets'), alphabetical(counts.keys()).map(checkbox));
}
