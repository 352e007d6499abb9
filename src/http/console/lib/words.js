// A board's options in plain words.

import {fieldsOf, isWindow, itemsOf} from './board.js';
import {capitalised, counted, durationText, momentText, now, scoreText, spanText} from './format.js';

/** @import {Info} from './types.js' */

/** @type {Record<string, string>} */
const CURRENT_PERIODS = {
  day: 'Today',
  week: 'This week',
  month: 'This month',
  quarter: 'This quarter',
  year: 'This year',
  season: 'This season',
  all: 'All time',
};
/** @type {Record<string, string>} */
const REPEATS = {
  day: 'Daily',
  week: 'Weekly',
  month: 'Monthly',
  quarter: 'Quarterly',
  year: 'Yearly',
  season: 'Seasons',
  all: 'All time',
};
/** @type {Record<string, string>} */
const MODES = {set: 'Replaces the old one', best: 'Counts if it is better', add: 'Adds to the total'};
/** @type {Record<string, string>} */
export const TIES = {
  first: 'Whoever got there first',
  last: 'Whoever got there last',
  member: 'Order of names',
};

/** @param {string} kind */
const windowText = (kind) => `Last ${durationText(kind.slice('last'.length))}`;

/** @param {string} period Such as "week", "last7d" or "week:2026-W10". */
export function periodText(period) {
  const [kind = '', name] = period.split(':');
  if (name === undefined) return CURRENT_PERIODS[kind] ?? windowText(kind);
  if (name.startsWith('-')) return `${counted(-Number(name), kind)} ago`;
  return kind === 'day' ? name : `${capitalised(kind)} ${name}`;
}

/** @param {Info} info */
const repeatsOf = (info) => itemsOf(info.periods).map(([kind = '']) => REPEATS[kind] ?? windowText(kind));

/**
 * A word or two for each thing that sets a board apart.
 * @param {Info} info
 */
export function traitsOf(info) {
  const traits = [
    info.aggregate && 'Combined',
    info.tiers && 'League',
    (info.closes || info.attempts) && 'Contest',
    ...repeatsOf(info),
    info.groups && 'Groups',
  ].filter((trait) => typeof trait === 'string');
  return traits.length > 0 ? traits : ['Simple'];
}

/**
 * What happens next to the standings that `info` describes, or what has ended them.
 * @param {Info} info
 * @param {string} kind
 */
export function deadlineText({opens, closes, end}, kind) {
  /** @type {(verb: string, time: number) => string} */
  const coming = (verb, time) => `${verb} in ${spanText(time - now())} (${momentText(time)})`;
  const resets = isWindow(kind) ? null : end;
  if (opens && opens > now()) return coming('Opens', opens);
  if (resets && resets <= now()) return `Ended ${momentText(resets)}`;
  if (closes && closes <= now()) return `Closed ${momentText(closes)}`;
  if (closes && !(resets && resets < closes)) return coming('Closes', closes);
  return resets ? coming('Resets', resets) : '';
}

/** @param {string} bounds Such as "0 *", or "0#* 100#*" with two fields. */
function acceptText(bounds) {
  const [lowest, highest] = bounds
    .split(' ')
    .map((bound) => scoreText(bound.replace(/(#\*)+$/, '').replaceAll('*', 'any')));
  if (lowest === 'any') return `Up to ${highest}`;
  return highest === 'any' ? `${lowest} or more` : `${lowest} to ${highest}`;
}

/** @param {string[]} grouping Its name, and its total if it has one. */
function groupingText([name = '', total]) {
  if (!total) return name;
  return `${name} (${total === 'sum' ? 'all add up' : `best ${total.slice('top'.length)} count`})`;
}

/**
 * @param {Info} info
 * @returns {[string, string | false | null | undefined][]}
 */
export function rulesOf(info) {
  const fields = fieldsOf(info).map(({name, descending}) => `${descending ? 'highest' : 'lowest'} ${name}`);
  return [
    ['Ranked by', capitalised(fields.join(', then '))],
    ['Ties go by', TIES[info.ties.toLowerCase()]],
    ['A new score', !info.aggregate && (MODES[info.mode.toLowerCase()] ?? `Combines by field: ${info.mode}`)],
    ['Combines', info.sources?.join(', ')],
    ['Periods', repeatsOf(info).join(', ')],
    ['Time zone', info.periods && info.tz],
    ['Groups', itemsOf(info.groups).map(groupingText).join(', ')],
    [
      'Tiers',
      itemsOf(info.tiers)
        .map(([name]) => name)
        .join(' → '),
    ],
    ['Cohorts', info.tiers && counted(Number(info.cohort), 'member')],
    ['Opens', info.opens ? momentText(info.opens) : ''],
    ['Closes', info.closes ? momentText(info.closes) : ''],
    ['Attempts', info.attempts ? `${info.attempts} each` : ''],
    ['Accepts', info.accept && acceptText(info.accept)],
    ['Keeps', info.cap ? `The top ${info.cap.toLocaleString()}` : ''],
    ['Drops the idle', info.idle && `After ${durationText(info.idle)}`],
    ['History', info.history && `Kept for ${durationText(info.history)}`],
  ];
}
