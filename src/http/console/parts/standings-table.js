// The table of rows that the console and the embedded page share. It keeps each member's line from one
// update to the next, so that it can mark and animate the moves.

import {fill, h, nameElement} from '../lib/dom.js';
import {capitalised, numberText, recentMomentText} from '../lib/format.js';
import {nameIn} from '../lib/names.js';

/** @import {Name, Row} from '../lib/types.js' */

const MARK_MS = 5000;
// One climb pushes many down, so their marks must not stay to crowd out its own.
const FALL_MARK_MS = 1200;
const SLIDE = {duration: 350, easing: 'ease-out'};

/**
 * @typedef {object} Options
 * @property {string} label
 * @property {string} [who] The title of the members' column.
 * @property {string[]} [fieldNames] Without them, the score's columns have one title together.
 * @property {boolean} [withTimes]
 * @property {(member: Name) => string} [link]
 * @property {Name} [marked] A member to highlight.
 */

/** @param {string} number How many characters follow its whole part. */
const fractionWidth = (number) => /\.\d+$/.exec(number)?.[0].length ?? 0;

class Line {
  /**
   * @param {Name} member
   * @param {Options} options
   */
  constructor(member, {link, marked, withTimes}) {
    this.rank = h('span');
    this.move = h('span');
    this.time = withTimes && h('td', {class: 'number muted small wide-only'});
    /** @type {HTMLElement[]} */
    this.scores = [];
    this.name = h(
      'td',
      {class: 'fills'},
      link ? h('a', {href: link(member)}, nameElement(member)) : nameElement(member),
    );
    this.element = h(
      'tr',
      {class: member === marked && 'marked'},
      h('td', {class: 'rank number'}, this.rank),
      h('td', {class: 'move'}, this.move),
      this.name,
      this.time,
    );
    /** @type {Row | undefined} */
    this.row = undefined;
    this.markTimer = 0;
  }

  /**
   * @param {Row} row
   * @param {number[]} fractionWidths The widest in each column, by which the decimal points line up.
   */
  show(row, fractionWidths) {
    const gained = (this.row?.rank ?? row.rank ?? 0) - (row.rank ?? 0);
    if (gained > 0) this.mark('up', `▲${gained}`, `up ${gained}`);
    if (gained < 0) this.mark('down', `▼${-gained}`, `down ${-gained}`);
    this.row = row;
    this.rank.textContent = row.rank?.toLocaleString() ?? '–';
    this.rank.className = `rank-${row.rank}`;
    for (const cell of this.scores) cell.remove();
    this.scores = row.score.split('#').map((number, i) => {
      const digits = h('span', {}, numberText(number));
      digits.dataset.padding = '.'
        .padEnd(fractionWidths[i] ?? 0, '0')
        .slice(fractionWidth(number), fractionWidths[i]);
      return h('td', {class: i === 0 ? 'number score' : 'number'}, digits);
    });
    this.name.after(...this.scores);
    // A board that counts a team's members has no times, and gives the epoch.
    if (this.time) this.time.textContent = Date.parse(row.time) === 0 ? '' : recentMomentText(row.time);
  }

  /**
   * @param {string} style
   * @param {string} sign
   * @param {string} words For a screen reader.
   */
  mark(style, sign, words) {
    fill(this.move, h('span', {class: style, role: 'img', 'aria-label': words}, sign));
    clearTimeout(this.markTimer);
    this.markTimer = setTimeout(() => fill(this.move), style === 'down' ? FALL_MARK_MS : MARK_MS);
  }
}

export class StandingsTable {
  /** @param {Options} options */
  constructor(options) {
    this.options = options;
    /** @type {Map<Name, Line> | undefined} */
    this.lines = undefined;
    this.titles = h('tr');
    this.body = h('tbody');
    this.element = h(
      'div',
      {class: 'scrolls', role: 'group', tabindex: 0, 'aria-label': options.label},
      h('table', {}, h('thead', {}, this.titles), this.body),
    );
  }

  /** @param {Row[]} rows */
  show(rows) {
    const scores = rows.map((row) => row.score.split('#'));
    const widths = (scores[0] ?? []).map((_, i) =>
      Math.max(...scores.map((score) => fractionWidth(score[i] ?? ''))),
    );
    const tops = new Map(Array.from(this.body.rows, (line) => [line, line.offsetTop]));
    const focused = document.activeElement;
    const lines = new Map();
    for (const row of rows) {
      const member = nameIn(row, 'member');
      const line = this.lines?.get(member) ?? new Line(member, this.options);
      if (this.lines && !this.lines.has(member)) line.mark('new', 'new', 'new here');
      line.show(row, widths);
      lines.set(member, line);
    }
    this.lines = lines;
    this.element.hidden = rows.length === 0;
    this.showTitles(widths.length);
    this.arrange(Array.from(lines.values(), (line) => line.element));
    if (focused instanceof HTMLElement && this.body.contains(focused)) focused.focus({preventScroll: true});
    if (!matchMedia('(prefers-reduced-motion: reduce)').matches) this.slideFrom(tops);
  }

  /** @param {number} fieldCount */
  showTitles(fieldCount) {
    const {who = 'Member', fieldNames, withTimes} = this.options;
    /** @type {(text: string, style: string, colspan?: number) => HTMLElement} */
    const title = (text, style, colspan) =>
      h('th', {scope: 'col', class: style, colspan}, h('span', {}, text));
    fill(
      this.titles,
      title('Rank', 'number'),
      h('th', {scope: 'col'}, h('span', {class: 'spoken'}, 'Move')),
      title(who, 'fills'),
      fieldNames?.map((name) => title(capitalised(name), 'number')) ?? title('Score', 'number', fieldCount),
      withTimes && title('Reached', 'number wide-only'),
    );
  }

  /**
   * Moves only the lines that are out of place, since moving one would cancel a click on it.
   * @param {HTMLTableRowElement[]} lines
   */
  arrange(lines) {
    const wanted = new Set(lines);
    for (const line of Array.from(this.body.rows)) {
      if (!wanted.has(line)) line.remove();
    }
    lines.forEach((line, i) => {
      if (this.body.rows[i] !== line) this.body.insertBefore(line, this.body.rows[i] ?? null);
    });
  }

  /** @param {Map<HTMLTableRowElement, number>} tops Where the lines were. */
  slideFrom(tops) {
    for (const [line, top] of tops) {
      const distance = line.isConnected ? top - line.offsetTop : 0;
      if (distance !== 0) line.animate({transform: [`translateY(${distance}px)`, 'none']}, SLIDE);
    }
  }
}
