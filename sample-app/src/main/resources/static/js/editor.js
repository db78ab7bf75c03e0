// The dialog that adds, changes or deletes a product. It only writes: the rows change when the watch reports it.

import {$, explain, onPress, say} from './dom.js';
import {write} from './service.js';

const dialog = $('editor');
const form = $('product');

/** The present opening of the dialog. The answer to an earlier one must not close it. */
let editing = null;

/** Opens the dialog on a product, or on a new one. */
export function edit(product) {
  editing = {id: product?.id, opener: document.activeElement.id};
  form.reset();
  if (product) {
    const values = {name: product.name, price: product.price.toFixed(2), stock: product.stock, tags: product.tags.join(', ')};
    Object.entries(values).forEach(([name, value]) => form.elements[name].value = value);
  }
  say($('editor-title'), product ? 'Edit product' : 'Add a product');
  say($('editor-error'), '');
  say($('late-error'), '');
  $('delete').hidden = !product;
  setBusy(false);
  dialog.showModal();
}

async function send(method, json) {
  const sent = editing;
  say($('editor-error'), '');
  setBusy(true);
  const path = sent.id ? `products/${sent.id}` : 'products';
  const error = await write(method, path, json).then(() => null, failure => explain(failure, form));
  if (sent === editing && dialog.open) {
    setBusy(false);
    if (error) say($('editor-error'), error);
    else dialog.close();
  } else if (error) {
    say($('late-error'), `Your last edit failed. ${error}`);
  }
}

function setBusy(busy) {
  $('save').ariaDisabled = $('delete').ariaDisabled = busy;
}

form.addEventListener('submit', event => {
  event.preventDefault();
  if ($('save').ariaDisabled === 'true') return;
  const {name, price, stock, tags} = form.elements;
  send(editing.id ? 'PUT' : 'POST', {
    name: name.value,
    price: price.valueAsNumber,
    stock: stock.valueAsNumber,
    tags: tags.value.split(',').map(tag => tag.trim()).filter(Boolean),
  });
});
onPress($('delete'), () => send('DELETE'));
onPress($('cancel'), () => dialog.close());
// The browser would return the focus to a button that the watch has replaced meanwhile.
dialog.addEventListener('close', () => ($(editing.opener) ?? $('add')).focus());
