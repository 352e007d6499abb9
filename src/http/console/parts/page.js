// The pieces that screens are made of.

import {byId, h} from '../lib/dom.js';

/** @import {Child} from '../lib/dom.js' */

const TOAST_MS = 6000;
let toastTimer = 0;

/** @param {{title: Child, trail?: Child[], subtitle?: Child, buttons?: Child[]}} parts */
export function heading({title, trail, subtitle, buttons = []}) {
  return h(
    'div',
    {class: 'heading'},
    h(
      'div',
      {},
      trail && h('nav', {class: 'trail', 'aria-label': 'Breadcrumb'}, trail),
      h('h1', {tabindex: -1}, title),
      subtitle && h('p', {class: 'muted'}, subtitle),
    ),
    h('div', {class: 'buttons'}, buttons),
  );
}

/**
 * @param {Child | Child[]} title A title, or a title and what stands opposite it.
 * @param {(Child | Child[])[]} content
 */
export function card(title, ...content) {
  const [text, aside] = [title].flat();
  return h('section', {class: 'card'}, h('div', {class: 'card-head'}, h('h2', {}, text), aside), ...content);
}

/** @param {(Child | Child[])[]} content */
export const cardBody = (...content) => h('div', {class: 'card-body'}, ...content);

/**
 * @param {string} title
 * @param {Child} explanation
 * @param {Child[]} more
 */
export function emptyState(title, explanation, ...more) {
  return h('div', {class: 'empty'}, h('h2', {}, title), h('p', {}, explanation), more);
}

/**
 * @param {string} text
 * @param {'good' | 'warn' | 'bad' | ''} [tone]
 */
export const badge = (text, tone = '') => h('span', {class: `badge ${tone}`}, text);

/**
 * Labels with their values. Those without a value are left out.
 * @param {[Child, Child][]} pairs
 */
export function facts(pairs) {
  const shown = pairs.filter(([, value]) => value);
  return h(
    'dl',
    {class: 'facts'},
    shown.map(([label, value]) => h('div', {}, h('dt', {}, label), h('dd', {}, value))),
  );
}

/**
 * One figure, for a list with the class "tiles".
 * @param {string} label
 * @param {Child} value
 * @param {Child} [note]
 */
export function tile(label, value, note) {
  return h(
    'div',
    {class: 'card tile'},
    h('dt', {}, label),
    h('dd', {class: 'value'}, value),
    note && h('dd', {class: 'hint'}, note),
  );
}

/**
 * @param {string} label
 * @param {{title: Child, style?: string}[]} columns `style` has the classes of the column's cells.
 * @param {Child[][]} rows
 */
export function table(label, columns, rows) {
  const titles = columns.map(({title, style}) => h('th', {scope: 'col', class: style}, h('span', {}, title)));
  const body = rows.map((cells) =>
    h(
      'tr',
      {},
      cells.map((cell, i) => h('td', {class: columns[i]?.style}, cell)),
    ),
  );
  return h(
    'div',
    {class: 'scrolls', role: 'group', tabindex: 0, 'aria-label': label},
    h('table', {}, h('thead', {}, h('tr', {}, titles)), h('tbody', {}, body)),
  );
}

/**
 * Says for a few seconds that something was done.
 * @param {string} message
 */
export function toast(message) {
  byId('toast').textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId('toast').replaceChildren(), TOAST_MS);
}
