// The inputs for one score: one for each of the board's fields.

import {h} from '../lib/dom.js';
import {capitalised} from '../lib/format.js';
import {field, input} from './forms.js';

/** @import {Field} from '../lib/board.js' */

/** @param {string} type */
function hintFor(type) {
  if (type === 'int') return 'A whole number';
  return type.startsWith('dec')
    ? `Such as 12.${'3456789012'.slice(0, Number(type.slice(-1)))}`
    : 'Any number';
}

/**
 * @param {Field[]} fields
 * @param {string} [score] What the inputs start with.
 */
export function scoreInputs(fields, score = '') {
  const values = score.split('#');
  const parts = fields.map((each, i) => ({...each, control: input({required: true, value: values[i]})}));
  return {
    element: h(
      'div',
      {class: 'fields'},
      parts.map(({name, type, control}) => field(capitalised(name), control, hintFor(type))),
    ),
    score: () => parts.map(({control}) => control.value.trim()).join('#'),
  };
}
