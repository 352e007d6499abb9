// The list of boards.

import {boardAddress, boardsAddress, database, go} from '../lib/addresses.js';
import {apiUrl, get} from '../lib/api.js';
import {h, nameElement} from '../lib/dom.js';
import {counted} from '../lib/format.js';
import {keepFresh} from '../lib/live.js';
import {asName, isolated, nameFromText, nameIn, toText} from '../lib/names.js';
import {deadlineText, traitsOf} from '../lib/words.js';
import {field, form, input, select} from '../parts/forms.js';
import {badge, emptyState, heading, table} from '../parts/page.js';

/** @import {Info, Name, Visit} from '../lib/types.js' */
/** @typedef {{boards: {key?: string, members: number, info: Info}[], cursor: string | null}} Page */

const DATABASES = 16;
const ENOUGH_BOARDS = 25;
const MOST_REQUESTS = 50;

/**
 * The server looks at a bounded number of keys for each request, so a rare name takes several.
 * @param {Visit} visit
 * @returns {Promise<Page>}
 */
async function findBoards({query, signal}) {
  const match = `*${(query.get('search') ?? '').replace(/[*?[\]\\]/g, '\\$&').replace(/[a-z]/gi, eitherCase)}*`;
  /** @type {Page} */
  const found = {boards: [], cursor: query.get('cursor') ?? '0'};
  for (let i = 0; i < MOST_REQUESTS && found.cursor !== null && found.boards.length < ENOUGH_BOARDS; ++i) {
    /** @type {Page} */
    const page = await get(apiUrl('/boards', {match, cursor: found.cursor, info: 1}), signal);
    found.boards.push(...page.boards);
    found.cursor = page.cursor;
  }
  return found;
}

/** @param {string} letter */
function eitherCase(letter) {
  return `[${letter.toLowerCase()}${letter.toUpperCase()}]`;
}

/** @param {Page['boards']} boards */
function boardsTable(boards) {
  const columns = [
    {title: 'Board', style: 'fills wraps'},
    {title: 'Kind', style: 'kinds'},
    {title: 'Schedule', style: 'muted small wide-only'},
    {title: 'Members', style: 'number'},
  ];
  return table(
    'Boards',
    columns,
    boards.map((board) => {
      const key = nameIn(board, 'key');
      return [
        h('a', {href: boardAddress(key)}, nameElement(key)),
        h(
          'div',
          {class: 'badges'},
          traitsOf(board.info).map((trait) => badge(trait)),
        ),
        deadlineText(board.info, board.info.periods ?? ''),
        board.members.toLocaleString(),
      ];
    }),
  );
}

/** @param {boolean} mayCreate */
function firstSteps(mayCreate) {
  if (!mayCreate) return emptyState('No boards yet', 'Boards that you may read will appear here.');
  return emptyState(
    'No boards yet',
    'A board ranks members, such as players or teams, by their scores. Make one here, and choose how it counts and when it resets.',
    h('a', {class: 'button primary', href: '#/new'}, 'Make your first board'),
    h('p', {class: 'small'}, 'Or send a score from any Redis client, and its board appears by itself:'),
    h('code', {}, 'LB.SUBMIT highscores ann 4200'),
  );
}

/**
 * @param {Visit} visit
 * @param {Page} page
 */
function listing({query, session}, {boards, cursor}) {
  const search = query.get('search') || undefined;
  const isFirst = !query.has('cursor');
  if (boards.length === 0 && cursor === null && isFirst) {
    if (!search) return [firstSteps(session.may.create && !session.read_only)];
    return [emptyState('No board matches', `None has “${isolated(search)}” in its name.`)];
  }
  return [
    boards.length > 0
      ? boardsTable(boards)
      : emptyState('None on this page', cursor ? 'There may be more on the next.' : 'That was all.'),
    h(
      'div',
      {class: 'card-foot'},
      h(
        'p',
        {class: 'muted small'},
        counted(boards.length, 'board') + (isFirst && cursor === null ? '' : ' on this page'),
      ),
      h(
        'div',
        {class: 'buttons'},
        !isFirst && h('a', {class: 'button', href: boardsAddress({search})}, 'First page'),
        cursor !== null && h('a', {class: 'button', href: boardsAddress({search, cursor})}, 'Next page'),
      ),
    ),
  ];
}

function databaseField() {
  const numbers = Array.from({length: DATABASES}, (_, number) => String(number));
  const choice = select(
    numbers.map((number) => [number, number]),
    database,
    {
      onchange: () => location.assign(choice.value === '0' ? '/' : `/?db=${choice.value}`),
    },
  );
  return field('Database', choice);
}

/**
 * @param {{label: string, verb: string, value?: Name}} words
 * @param {(name: Name) => string} addressFor
 */
function nameForm({label, verb, value = asName('')}, addressFor) {
  const box = input({id: 'board-name', type: 'search', value: toText(value)});
  return form(
    () => go(addressFor(nameFromText(box.value))),
    () => [field(label, box), h('button', {}, verb)],
  );
}

/** @param {Visit} visit */
export async function boardsScreen(visit) {
  const {session, query} = visit;
  const mayCreate = session.may.create && !session.read_only;
  const title = heading({
    title: 'Boards',
    buttons: [mayCreate && h('a', {class: 'button primary', href: '#/new'}, 'New board')],
  });
  if (!session.may.list) {
    return h(
      'div',
      {class: 'stack'},
      title,
      h('p', {class: 'muted'}, 'You may not list the boards, but you can open one by its name.'),
      h(
        'div',
        {class: 'toolbar'},
        nameForm({label: 'Board name', verb: 'Open'}, boardAddress),
        databaseField(),
      ),
    );
  }
  const page = await findBoards(visit);
  const list = h('div', {class: 'card'}, listing(visit, page));
  if (page.boards.length === 0 && page.cursor === null && !query.get('search')) {
    // Someone who follows the first steps sees the board appear.
    keepFresh(visit, 2000, async () => {
      const {boards} = await findBoards(visit);
      if (boards.length > 0) visit.reload();
    });
  }
  const search = nameForm({label: 'Search by name', verb: 'Search', value: query.get('search')}, (name) =>
    boardsAddress({search: name || undefined}),
  );
  return h('div', {class: 'stack'}, title, h('div', {class: 'toolbar'}, search, databaseField()), list);
}
