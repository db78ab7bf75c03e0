// Builds and updates elements. Strings only ever become text nodes or attribute values, never markup.

/** Returns an element such as el('td.number', {title: 'Rows'}, '12'). Null and false children are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(' ');
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) setAttribute(node, name, value);
  node.append(...children.flat(Infinity).filter(child => child != null && child !== false));
  return node;
}

function setAttribute(node, name, value) {
  // The page's policy forbids the style attribute, but not the object model behind it.
  if (name === 'style') node.style.cssText = value;
  else if (value != null) node.setAttribute(name, value);
}

const byId = id => document.getElementById(id);

/** Siblings with one identity stand for each other, in order. An id or a data-key sets one apart. */
const identity = node => [node.nodeName, node.id, node.className, node.dataset?.key].join('|');

/** Makes the parent's children like the wanted ones in place, so that focus, scrolling and selection survive. */
function patch(parent, wanted) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const children = wanted.map(next => {
    const old = spare.get(identity(next))?.shift();
    return old ? update(old, next) : next;
  });
  // Moving a node takes its focus away. With the unwanted ones gone first, those that stay need not move.
  [...spare.values()].flat().forEach(node => node.remove());
  children.forEach((child, position) => {
    const there = parent.childNodes[position] ?? null;
    if (child !== there) parent.insertBefore(child, there);
  });
}

function update(old, next) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== next.data) old.data = next.data;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const {name, value} of next.attributes) {
    if (old.getAttribute(name) !== value) setAttribute(old, name, value);
  }
  patch(old, [...next.childNodes]);
  return old;
}

function setText(node, text) {
  patch(node, [document.createTextNode(text)]);
}
