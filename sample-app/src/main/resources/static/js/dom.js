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
  list.replaceChildren(...present.flatMap(([term, value]) => [element('dt', {}, term), element('dd', {}, value)]));
}

/** Returns a row whose cells have the classes of the table's headings. */
export function tableRow(table, cells) {
  const headings = table.tHead.rows[0].cells;
  return element('tr', {}, ...cells.map((cell, column) => element('td', {className: headings[column].className}, cell)));
}

/** Replaces an element's children. If one had the focus, its successor with the same id gets it. */
export function replaceKeepingFocus(parent, children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement.id : null;
  parent.replaceChildren(...children);
  if (focused !== null) ($(focused) ?? parent.closest('[tabindex]')).focus({preventScroll: true});
}

/**
 * Calls the action when a button is pressed, but only once for a double click. Buttons are turned off by
 * `ariaDisabled`, since `disabled` would take the keyboard's focus away.
 */
export function onPress(button, action) {
  button.addEventListener('click', event => {
    if (button.ariaDisabled !== 'true' && event.detail !== 2) action();
  });
}

/** Returns a failure's message, in which a parameter goes by the label of its field. */
export function explain({message, parameter}, form) {
  const label = parameter && form.elements[parameter.replace('[]', '')]?.labels?.[0];
  return label ? message.replace(`${parameter}:`, label.firstChild.textContent.trim()) : message;
}
