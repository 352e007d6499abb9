// Labelled controls, forms that show what the server refused, and dialogs.

import {causeOf} from '../lib/api.js';
import {h} from '../lib/dom.js';

/** @import {Attributes, Child} from '../lib/dom.js' */
/** @typedef {[value: string, label: string]} Option */

let lastId = 0;
const newId = () => `control-${++lastId}`;

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  control.id ||= newId();
  if (hint) control.setAttribute('aria-describedby', `${control.id}-hint`);
  return h(
    'div',
    {class: 'field'},
    h('label', {for: control.id}, label),
    control,
    hint && h('p', {class: 'hint', id: `${control.id}-hint`}, hint),
  );
}

/** @param {Attributes} [attributes] */
export function input(attributes = {}) {
  return h('input', {
    autocomplete: 'off',
    autocapitalize: 'off',
    spellcheck: 'false',
    dir: 'auto',
    ...attributes,
  });
}

/**
 * @param {Option[]} options
 * @param {string} [chosen]
 * @param {Attributes} [attributes]
 */
export function select(options, chosen, attributes = {}) {
  return h(
    'select',
    attributes,
    options.map(([value, label]) => h('option', {value, selected: value === chosen}, label)),
  );
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export const button = (label, onclick, attributes = {}) =>
  h('button', {type: 'button', onclick, ...attributes}, label);

/**
 * A form that runs `action` once at a time, and shows its failure in `problem`.
 * @param {() => unknown} action
 * @param {(problem: HTMLElement) => (Child | Child[])[]} content
 */
export function form(action, content) {
  const problem = h('p', {class: 'problem', role: 'alert'});
  let running = false;
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (running) return;
    running = true;
    problem.replaceChildren();
    try {
      await action();
    } catch (error) {
      problem.textContent = causeOf(error);
      problem.scrollIntoView({block: 'nearest'});
    } finally {
      running = false;
    }
  }
  return h('form', {class: 'stack', onsubmit}, ...content(problem));
}

/**
 * Opens a modal dialog, which closes once `action` has succeeded.
 * @param {object} parts
 * @param {string} parts.title
 * @param {(Child | Child[])[]} parts.content
 * @param {string} parts.verb The label of the button that confirms.
 * @param {boolean} [parts.danger] Whether the action destroys something.
 * @param {(signal: AbortSignal) => unknown} parts.action The signal is aborted if the dialog is closed.
 */
export function openDialog({title, content, verb, danger, action}) {
  const closing = new AbortController();
  const titleId = newId();
  const dialog = h('dialog', {'aria-labelledby': titleId});
  const confirm = async () => {
    await action(closing.signal);
    dialog.close();
  };
  dialog.append(
    form(confirm, (problem) => [
      h('h2', {id: titleId}, title),
      ...content,
      problem,
      h(
        'div',
        {class: 'buttons'},
        button('Cancel', () => dialog.close()),
        h('button', {class: danger ? 'primary danger' : 'primary'}, verb),
      ),
    ]),
  );
  dialog.addEventListener('close', () => {
    closing.abort();
    dialog.remove();
  });
  addEventListener('hashchange', () => dialog.close(), {signal: closing.signal});
  document.body.append(dialog);
  dialog.showModal();
}
