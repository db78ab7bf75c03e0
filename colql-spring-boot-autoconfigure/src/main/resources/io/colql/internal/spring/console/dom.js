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

/** Makes the parent's children like the wanted ones in place, so that focus, scrolling and selection survive. */
function patch(parent, wanted) {
  wanted.forEach((next, position) => {
    const old = parent.childNodes[position];
    if (!old) {
      parent.append(next);
    } else if (old.nodeName !== next.nodeName) {
      old.replaceWith(next);
    } else if (old.nodeType === Node.TEXT_NODE) {
      if (old.data !== next.data) old.data = next.data;
    } else {
      for (const name of old.getAttributeNames()) {
        if (!next.hasAttribute(name)) old.removeAttribute(name);
      }
      for (const {name, value} of next.attributes) {
        if (old.getAttribute(name) !== value) setAttribute(old, name, value);
      }
      patch(old, [...next.childNodes]);
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function setText(node, text) {
  patch(node, [document.createTextNode(text)]);
}
