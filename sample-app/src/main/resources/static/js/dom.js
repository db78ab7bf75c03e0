// Builds and changes elements. Data only ever becomes text.

export const $ = id => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Sets an element's text. The same text is left alone, or a screen reader would announce it again. */
export function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function badge(node, value, text) {
  say(node, text);
  node.dataset.value = value;
}

/** Fills a description list from an object, leaving out the terms that have no value. */
export function showFacts(list, facts) {
  const present = Object.entries(facts).filter(([, value]) => value);
  patch(list, present.flatMap(([term, value]) => [element('dt', {}, term), element('dd', {}, value)]));
}

/** Returns a row whose cells have the classes of the table's headings. */
export function tableRow(table, id, cells) {
  const headings = table.tHead.rows[0].cells;
  return element('tr', {id}, ...cells.map((cell, column) => element('td', {className: headings[column].className}, cell)));
}

/**
 * Makes an element's children look like the wanted ones, but keeps the nodes that it has: those with an id by that,
 * and others by their place. So an update takes no control from under a pointer, and keeps the focus and selected text.
 */
export function patch(parent, wanted) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const refuge = focused && parent.closest('[tabindex]');
  const old = [...parent.childNodes];
  const children = wanted.map((node, place) => {
    const match = node.id ? old.find(each => each.id === node.id) : !old[place]?.id && old[place];
    return match && match.nodeName === node.nodeName ? copy(node, match) : node;
  });
  old.filter(node => !children.includes(node)).forEach(node => node.remove());
  children.forEach((node, place) => {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  });
  if (focused && focused !== document.activeElement) (focused.isConnected ? focused : refuge)?.focus({preventScroll: true});
}

function copy(from, to) {
  if (from instanceof Text) {
    say(to, from.data);
    return to;
  }
  to.getAttributeNames().filter(name => !from.hasAttribute(name)).forEach(name => to.removeAttribute(name));
  for (const {name, value} of from.attributes) to.setAttribute(name, value);
  if (from instanceof HTMLInputElement) to.checked = from.checked;
  patch(to, [...from.childNodes]);
  return to;
}

/** Lights an element up for a moment. */
export function flash(node) {
  node.animate({backgroundColor: ['#6a7df540', '#6a7df540', 'transparent']}, 2000);
}

/** Returns a failure's message, in which a parameter goes by the label of its field. */
export function explain({message, parameter}, form) {
  const label = parameter && form?.elements[parameter.replace('[]', '')]?.labels?.[0];
  return label ? message.replace(`${parameter}:`, label.firstChild.textContent.trim()) : message;
}

/**
 * Returns a field's text as the service is to read it. The pages parse no numbers, so the service refuses what is
 * unclear. A comma before one or two last digits can only be a decimal one, which is all that some keypads have.
 */
export const typed = field => field.inputMode === 'decimal' ? field.value.replace(/^(\s*\d*),(\d\d?\s*)$/, '$1.$2') : field.value;
