// The dialog that adds, changes or deletes a product. It only writes: the rows change when the watch reports it.

import {$, explain, say, typed} from './dom.js';
import {alphabetical} from './format.js';
import {forgetGoodNews, tell, warn} from './outcome.js';
import {onPress} from './press.js';
import {ACCEPTED, write} from './service.js';

const dialog = $('editor');
const form = $('product');
const stockFields = [...form.querySelectorAll('[data-store]')];

/** The present opening of the dialog. The answer to an earlier one must not close it. */
let editing = null;

/** Opens the dialog on a product, or on a new one. */
export function edit(product) {
  editing = {id: product?.id, was: structuredClone(product), opener: document.activeElement};
  form.reset();
  if (product) {
    const {name, price, tags} = form.elements;
    name.value = product.name;
    price.value = product.price.toFixed(2);
    tags.value = alphabetical(product.tags).join(', ');
    stockFields.forEach(field => field.value = product.stock[field.dataset.store]);
  }
  say($('editor-title'), product ? 'Edit product' : 'Add a product');
  say($('editor-error'), '');
  $('delete').hidden = !product;
  askToDelete(false);
  setBusy(false);
  lockFields(false);
  dialog.showModal();
}

async function send(method, verb, name, json) {
  const sent = editing;
  const isOpen = () => sent === editing && dialog.open;
  forgetGoodNews();
  say($('editor-error'), '');
  setBusy(true);
  lockFields(true);
  try {
    const answer = await write(method, sent.id ? `products/${sent.id}` : 'products', json);
    if (isOpen()) dialog.close();
    tell(`${verb} “${name}”.${answer === ACCEPTED ? ' The list will show that once the table has caught up.' : ''}`);
  } catch (failure) {
    if (isOpen()) showFailure(failure);
    // That a write may have been made must outlast the dialog, which the visitor closes to go and look.
    if (!isOpen() || !failure.refused) warn(`“${name}”: ${explain(failure, form)}`);
  }
}

/** After a conflict the visitor has seen the other value, so saving again replaces it. */
function showFailure(failure) {
  const field = form.elements[failure.parameter?.replace('[]', '')];
  const conflict = failure.present !== undefined;
  if (conflict) (field.dataset.store ? editing.was.stock : editing.was)[field.dataset.store ?? field.name] = failure.present;
  say($('editor-error'), explain(failure, form) + (conflict ? ' Save again to replace that.' : ''));
  lockFields(false);
  field?.focus();
  const failed = editing;
  // The second press of a hasty two must not pass for that choice.
  setTimeout(() => failed === editing && setBusy(false), conflict ? 1000 : 0);
}

function setBusy(busy) {
  $('save').ariaDisabled = $('delete').ariaDisabled = $('really-delete').ariaDisabled = busy;
}

/** What is typed while a write is under way would be lost when the dialog closes. */
function lockFields(locked) {
  form.querySelectorAll('input').forEach(field => field.readOnly = locked);
}

function askToDelete(asking) {
  $('question').hidden = !asking;
  $('actions').hidden = asking;
  if (dialog.open) $(asking ? 'keep' : 'delete').focus();
}

form.addEventListener('submit', event => {
  event.preventDefault();
  if ($('save').ariaDisabled === 'true') return;
  const {name, price, tags} = form.elements;
  send(editing.id ? 'PUT' : 'POST', editing.id ? 'Saved' : 'Added', name.value.trim(), {
    name: name.value,
    price: typed(price),
    stock: Object.fromEntries(stockFields.map(field => [field.dataset.store, typed(field)])),
    tags: tags.value.split(',').map(tag => tag.trim()).filter(Boolean),
    was: editing.was,
  });
});
onPress($('delete'), () => askToDelete(true));
onPress($('keep'), () => askToDelete(false));
onPress($('really-delete'), () => send('DELETE', 'Deleted', editing.was.name));
onPress($('cancel'), () => dialog.close());
// The browser returns the focus to the product's row, but that may have gone.
dialog.addEventListener('close', () => editing.opener.isConnected || $('add').focus());
