// The form that makes a board. Each section gives its element, and the options that it stands for.

import {boardAddress, go} from '../lib/addresses.js';
import {boardUrl, send} from '../lib/api.js';
import {h} from '../lib/dom.js';
import {nameFromText} from '../lib/names.js';
import {TIES} from '../lib/words.js';
import {button, field, form, input, select} from '../parts/forms.js';
import {heading, toast} from '../parts/page.js';

/** @import {Child} from '../lib/dom.js' */
/** @typedef {{element: HTMLElement, options: () => Record<string, string | number | string[] | undefined>}} Section */

const NAME_PATTERN = '[A-Za-z0-9_\\-]+';

/** @param {number} [value] */
const countInput = (value, min = 1) => input({type: 'number', min, value});

/**
 * @param {string} title
 * @param {Child[]} content
 */
const openSection = (title, ...content) =>
  h('section', {class: 'card padded stack'}, h('h2', {}, title), content);

/**
 * @param {string} title
 * @param {string} purpose
 * @param {Child[]} content
 */
function foldedSection(title, purpose, ...content) {
  const section = h(
    'details',
    {class: 'card padded'},
    h('summary', {}, h('h2', {}, title), h('span', {class: 'hint'}, purpose)),
    h('div', {class: 'stack'}, content),
  );
  // The browser can point out a mistake only in a field that is showing.
  section.addEventListener('invalid', () => section.toggleAttribute('open', true), {capture: true});
  return section;
}

/**
 * @param {string} legend
 * @param {'radio' | 'checkbox'} type
 * @param {[value: string, label: string, hint: string][]} options The first radio button starts checked.
 */
function choices(legend, type, options) {
  const boxes = options.map(([value], i) =>
    h('input', {type, name: legend, value, checked: type === 'radio' && i === 0}),
  );
  const labels = options.map(([, label, hint], i) =>
    h('label', {class: 'choice'}, boxes[i], h('span', {}, label, h('span', {class: 'hint'}, hint))),
  );
  return {
    element: h('fieldset', {}, h('legend', {}, legend), h('div', {class: 'choices'}, labels)),
    value: () =>
      boxes
        .filter((box) => box.checked)
        .map((box) => box.value)
        .join(','),
  };
}

/**
 * Lines of controls that the user adds and removes, for an option such as "a:1,b:2".
 * @param {string} noun
 * @param {number} least How many lines there must be.
 * @param {(index: number) => [label: string, control: HTMLInputElement | HTMLSelectElement][]} makeLine
 */
function repeated(noun, least, makeLine) {
  const lines = h('div', {class: 'stack'});
  const add = () => {
    const index = lines.children.length;
    /** @type {HTMLElement} */
    const line = h(
      'div',
      {class: 'repeated'},
      h(
        'div',
        {class: 'fields'},
        makeLine(index).map(([label, control]) => field(label, control)),
      ),
      index >= least && button('Remove', () => line.remove(), {'aria-label': `Remove this ${noun}`}),
    );
    lines.append(line);
    return line;
  };
  while (lines.children.length < least) add();
  /** @param {Element} line */
  const itemOf = (line) =>
    Array.from(line.querySelectorAll('input, select'), (control) =>
      /** @type {HTMLInputElement} */ (control).value.trim(),
    )
      .filter(Boolean)
      .join(':');
  return {
    element: h(
      'div',
      {class: 'stack'},
      lines,
      h(
        'div',
        {},
        button(`Add a ${noun}`, () => add().querySelector('input')?.focus()),
      ),
    ),
    value: () => Array.from(lines.children, itemOf).join(','),
  };
}

/** @returns {Section & {countTieBreakers: () => number}} */
function scoring() {
  const fields = repeated('tie-breaker', 1, (index) => [
    [
      index === 0 ? 'What is measured' : 'Then by',
      input({required: true, pattern: '[^,:#]+', value: index === 0 ? 'points' : ''}),
    ],
    [
      'Kind of number',
      select([
        ['int', 'Whole'],
        ['dec1', '1 decimal'],
        ['dec2', '2 decimals'],
        ['dec3', '3 decimals'],
        ['float', 'Any'],
      ]),
    ],
    [
      'Which is better',
      select([
        ['desc', 'Higher'],
        ['asc', 'Lower'],
      ]),
    ],
  ]);
  const mode = choices('When a member scores again', 'radio', [
    ['best', 'Keep the best', 'High scores, lap times'],
    ['add', 'Add it up', 'Experience, goals'],
    ['set', 'Keep the latest', 'Ratings, balances'],
  ]);
  const ties = select(Object.entries(TIES));
  return {
    element: openSection('Scores', fields.element, mode.element, field('Equal scores go by', ties)),
    options: () => ({fields: fields.value(), mode: mode.value(), ties: ties.value}),
    countTieBreakers: () => fields.value().split(',').length - 1,
  };
}

/** @returns {Section} */
function periods() {
  const kinds = choices('Keep standings for', 'checkbox', [
    ['day', 'Each day', 'Resets at midnight'],
    ['week', 'Each week', 'Resets on Monday'],
    ['month', 'Each month', 'Resets on the 1st'],
    ['season', 'Each season', 'Your application starts each'],
    ['last7d', 'The last 7 days', 'Rolls forward daily'],
    ['all', 'All time', 'Never resets'],
  ]);
  const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zones = new Set([ownZone, 'UTC', ...Intl.supportedValuesOf('timeZone')]);
  const zone = select(Array.from(zones, (name) => [name, name.replaceAll('_', ' ')]));
  return {
    element: foldedSection(
      'Periods',
      'Start afresh each day, week or month',
      h(
        'p',
        {class: 'hint'},
        'One score counts in every period that you choose. Past periods stay readable.',
      ),
      kinds.element,
      field('Time zone', zone, 'Days begin at midnight here.'),
    ),
    options: () => ({periods: kinds.value(), tz: kinds.value() && zone.value}),
  };
}

/** @returns {Section} */
function groups() {
  const groupings = repeated('grouping', 0, () => [
    [
      'Group members by',
      input({
        required: true,
        pattern: NAME_PATTERN,
        placeholder: 'country',
        title: 'Letters, digits, _ and -',
      }),
    ],
    [
      'A group’s score is',
      select([
        ['', 'Its number of members'],
        ['sum', 'All its scores together'],
        ['top3', 'Its best 3 together'],
        ['top1', 'Its best score'],
      ]),
    ],
  ]);
  return {
    element: foldedSection(
      'Groups and teams',
      'Rank by country, guild or club',
      h(
        'p',
        {class: 'hint'},
        'Members are also ranked within their group, and the groups against each other.',
      ),
      groupings.element,
    ),
    options: () => ({groups: groupings.value()}),
  };
}

/**
 * @param {() => number} countTieBreakers
 * @returns {Section}
 */
function contest(countTieBreakers) {
  const [opens, closes] = [input({type: 'datetime-local'}), input({type: 'datetime-local'})];
  const [attempts, lowest, highest] = [countInput(), input(), input()];
  /** @param {HTMLInputElement} control */
  const instantOf = (control) => (control.value ? new Date(control.value).getTime() : undefined);
  // A bound has a part for each field. These inputs limit the first, and leave the others open.
  /** @param {HTMLInputElement} control */
  const boundOf = (control) => (control.value.trim() || '*') + '#*'.repeat(countTieBreakers());
  return {
    element: foldedSection(
      'Contest',
      'Set a deadline, and limit attempts',
      h(
        'div',
        {class: 'choices'},
        field('Opens', opens, 'In your time zone.'),
        field('Closes', closes, 'Later scores are refused.'),
      ),
      h(
        'div',
        {class: 'fields'},
        field('Attempts each', attempts, 'Empty for no limit.'),
        field('Lowest score accepted', lowest),
        field('Highest score accepted', highest, 'Stops impossible scores.'),
      ),
    ),
    options: () => ({
      opens: instantOf(opens),
      closes: instantOf(closes),
      attempts: attempts.value,
      accept: lowest.value || highest.value ? [lowest, highest].map(boundOf) : undefined,
    }),
  };
}

/** @returns {Section} */
function league() {
  const tiers = input({placeholder: 'bronze, silver, gold'});
  const [cohort, up, down] = [countInput(30), countInput(7, 0), countInput(5, 0)];
  function options() {
    const names = tiers.value
      .split(',')
      .map((name) => name.trim())
      .filter(Boolean);
    const items = names.map(
      (name, i) => `${name}:${i < names.length - 1 ? up.value : 0}:${i > 0 ? down.value : 0}`,
    );
    return names.length > 0 ? {tiers: items.join(','), cohort: cohort.value} : {};
  }
  return {
    element: foldedSection(
      'League',
      'Small races, with promotion and relegation',
      field(
        'Tiers, lowest first',
        tiers,
        'A league needs a period too. Its round is the first that is ticked under Periods.',
      ),
      h(
        'div',
        {class: 'fields'},
        field('Members in a race', cohort),
        field('How many go up', up),
        field('How many go down', down),
      ),
    ),
    options,
  };
}

/** @returns {Section} */
function memory() {
  const [days, cap] = [countInput(), countInput()];
  return {
    element: foldedSection(
      'History and size',
      'Remember scores, or keep only the best members',
      h(
        'div',
        {class: 'choices'},
        field('Days of history', days, 'Lets a moderator see each score that was sent, and take one back.'),
        field('Keep only the top', cap, 'Members below this rank are dropped. Not together with history.'),
      ),
    ),
    options: () => ({history: days.value && `${days.value}d`, cap: cap.value}),
  };
}

export function newBoardScreen() {
  const name = input({required: true, placeholder: 'highscores'});
  const scores = scoring();
  const sections = [scores, periods(), groups(), contest(scores.countTieBreakers), league(), memory()];

  async function create() {
    const key = nameFromText(name.value);
    const given = sections
      .flatMap((section) => Object.entries(section.options()))
      .filter(([, value]) => value);
    await send('PUT', boardUrl(key), Object.fromEntries(given));
    toast('The board is ready for scores.');
    go(boardAddress(key));
  }

  return h(
    'div',
    {class: 'narrow'},
    form(create, (problem) => [
      heading({
        title: 'New board',
        trail: [h('a', {href: '#/'}, 'Boards')],
        subtitle: 'Only the name is needed. How a board scores cannot be changed later.',
      }),
      h(
        'div',
        {class: 'card padded'},
        field('Name', name, 'Your application sends its scores to this name.'),
      ),
      sections.map((section) => section.element),
      problem,
      h(
        'div',
        {class: 'buttons'},
        h('button', {class: 'primary'}, 'Make the board'),
        h('a', {class: 'button', href: '#/'}, 'Cancel'),
      ),
    ]),
  );
}
