// What one can do from the standings: submit a score, download them, and embed them.

import {embedAddress} from '../lib/addresses.js';
import {boardUrl, send} from '../lib/api.js';
import {fieldsOf} from '../lib/board.js';
import {fetchCsv, MOST_CSV_ROWS} from '../lib/csv.js';
import {h} from '../lib/dom.js';
import {capitalised, counted, scoreText} from '../lib/format.js';
import {isolated, nameFromText, toText} from '../lib/names.js';
import {field, input, openDialog, select} from '../parts/forms.js';
import {toast} from '../parts/page.js';
import {scoreInputs} from '../parts/score-inputs.js';

/** @import {Board} from '../lib/board.js' */
/** @import {Row} from '../lib/types.js' */

/** @type {Record<string, string>} */
const SUBMIT_EFFECTS = {
  set: 'It replaces the member’s score.',
  best: 'It counts only if it beats the member’s best.',
  add: 'It is added to the member’s total.',
};

/**
 * @param {string} who
 * @param {{row: Row, status: string}} outcome
 */
function outcomeText(who, {row, status}) {
  if (status === 'duplicate') return `The first try had arrived, so the score of ${who} counts only once.`;
  if (row.rank === null) return `The score was taken, but ${who} is not in the standings.`;
  return `${who} ${status === 'unchanged' ? 'stays' : 'is now'} at rank ${row.rank.toLocaleString()} with ${scoreText(row.score)}.`;
}

/** @param {Board} board */
export function openSubmitDialog(board) {
  const member = input({required: true});
  const score = scoreInputs(fieldsOf(board.rules));
  const groups = board.ownGroupings.map((grouping) => ({
    grouping,
    control: input({placeholder: 'Unchanged'}),
  }));
  const effect = SUBMIT_EFFECTS[board.rules.mode.toLowerCase()] ?? 'It is combined with the member’s score.';
  // An answer may be lost after the score has counted. With the same ID, trying again is safe.
  const id = `console-${crypto.getRandomValues(new Uint32Array(3)).join('-')}`;
  openDialog({
    title: 'Submit a score',
    verb: 'Submit',
    content: [
      h('p', {class: 'muted'}, effect, board.kinds.length > 0 && ' It goes to the current periods.'),
      field('Member', member),
      score.element,
      groups.length > 0 &&
        h(
          'div',
          {class: 'fields'},
          groups.map(({grouping, control}) => field(capitalised(grouping), control)),
        ),
    ],
    async action() {
      const given = groups
        .filter(({control}) => control.value)
        .map(({grouping, control}) => [grouping, control.value]);
      const outcome = await send('POST', boardUrl(board.name, '/scores'), {
        member: member.value,
        score: score.score(),
        id,
        groups: Object.fromEntries(given),
      });
      toast(outcomeText(isolated(nameFromText(member.value)), outcome));
    },
  });
}

/**
 * @param {Board} board
 * @param {string | undefined} ranks
 */
export function openCsvDialog({key, info}, ranks) {
  const rows = Math.min(info.members, MOST_CSV_ROWS);
  const progress = h('progress', {max: rows, value: 0, hidden: true, 'aria-label': 'Rows read'});
  openDialog({
    title: 'Download CSV',
    verb: 'Download',
    content: [
      h('p', {}, `The file will have ${counted(rows, 'row')}, best first, with times in UTC.`),
      rows < info.members &&
        h(
          'p',
          {class: 'notice'},
          'That is as many as a spreadsheet opens. For all of them, use rankctl export.',
        ),
      progress,
    ],
    async action(signal) {
      progress.hidden = false;
      const fieldNames = fieldsOf(info).map(({name}) => name);
      const url = URL.createObjectURL(
        await fetchCsv({key, ranks, fieldNames, signal}, (done) => (progress.value = done)),
      );
      h('a', {
        href: url,
        download: `${toText(key)
          .replace(/[^\p{L}\p{N}]+/gu, '-')
          .slice(0, 100)}.csv`,
      }).click();
      setTimeout(() => URL.revokeObjectURL(url), 60_000);
    },
  });
}

/** @param {Board} board */
export function openEmbedDialog({key, name, rights}) {
  const title = input({value: toText(name), oninput: update});
  const count = input({type: 'number', min: 1, max: 1000, value: 10, oninput: update});
  const theme = select(
    [
      ['', 'The viewer’s'],
      ['light', 'Light'],
      ['dark', 'Dark'],
    ],
    '',
    {onchange: update},
  );
  const code = h('textarea', {readonly: true, rows: 4});
  const link = h('a', {target: '_blank'}, 'Open it alone, for a stream or a big screen');

  function update() {
    const rows = Number(count.value) || 10;
    link.href = embedAddress(key, {
      count: rows,
      title: nameFromText(title.value) || undefined,
      theme: theme.value || undefined,
    });
    // Serialising an element leaves the escaping to the browser. One from a template loads nothing.
    const frame = h('template').content.ownerDocument.createElement('iframe');
    Object.assign(frame, {
      src: link.href,
      title: title.value || 'Standings',
      width: 420,
      height: 110 + 44 * rows,
    });
    frame.setAttribute('frameborder', '0');
    code.value = frame.outerHTML;
  }

  update();
  openDialog({
    title: 'Embed the live table',
    verb: 'Copy the code',
    content: [
      !rights.public &&
        h(
          'p',
          {class: 'notice small'},
          'This board is not public, so other sites cannot show it yet. Whoever runs the server can list it under the http-public setting.',
        ),
      field('Title', title),
      h('div', {class: 'fields'}, field('Rows', count), field('Theme', theme)),
      field('Code for your page', code),
      h('p', {class: 'small'}, link),
    ],
    async action() {
      code.select();
      // Browsers offer the clipboard only to pages on HTTPS or loopback.
      if (!isSecureContext) throw new Error('The code is selected. Copy it with the keyboard or the menu.');
      await navigator.clipboard.writeText(code.value);
      toast('The code is on the clipboard.');
    },
  });
}
