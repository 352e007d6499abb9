// Corrections to one member. Each is confirmed in a dialog that says what will change.

import {boardAddress, memberAddress} from '../lib/addresses.js';
import {memberUrl, send} from '../lib/api.js';
import {fieldsOf, isWindow} from '../lib/board.js';
import {h} from '../lib/dom.js';
import {momentText, scoreText} from '../lib/format.js';
import {isolated, nameFromText, toHex} from '../lib/names.js';
import {periodText} from '../lib/words.js';
import {button, field, input, openDialog} from '../parts/forms.js';
import {card, cardBody, toast} from '../parts/page.js';
import {scoreInputs} from '../parts/score-inputs.js';

/** @import {Right, Visit, Write} from '../lib/types.js' */
/** @import {Profile} from './member.js' */
/** @typedef {(visit: Visit, profile: Profile) => void} Opener */

/**
 * @param {Profile} profile
 * @param {Right} action
 * @param {string} done What to say if it changed anything.
 * @param {object} [body]
 */
async function correct({board, member}, action, done, body = {}) {
  const key = action === 'fix' ? board.key : board.name;
  const {changed} = await send('POST', memberUrl(key, member, `/${action}`), body);
  toast(changed ? done : 'There was nothing to change.');
  return changed;
}

/** @type {Opener} */
function openHideDialog({reload}, profile) {
  const who = isolated(profile.member);
  openDialog({
    title: `Hide ${who}?`,
    verb: 'Hide',
    content: [
      h(
        'p',
        {},
        `${who} will leave the standings of every period, group and team, and those below will move up. `,
        'Its scores are kept and it can go on scoring. You can undo this.',
      ),
    ],
    action: () => correct(profile, 'hide', `${who} is hidden.`).then(reload),
  });
}

/** @type {Opener} */
function openUnhideDialog({reload}, profile) {
  const who = isolated(profile.member);
  openDialog({
    title: `Unhide ${who}?`,
    verb: 'Unhide',
    content: [
      h(
        'p',
        {},
        `${who} will return to the standings of every period, group and team, with the scores that it has now.`,
      ),
    ],
    action: () => correct(profile, 'unhide', `${who} is back in the standings.`).then(reload),
  });
}

/** @type {Opener} */
function openFixDialog({reload}, profile) {
  const {board, member, row, history} = profile;
  const score = scoreInputs(fieldsOf(board.info), row?.score);
  const scope =
    board.kind && ` Only “${periodText(board.part.period || board.kind)}” changes, and no other period.`;
  openDialog({
    title: `Fix the score of ${isolated(member)}`,
    verb: 'Fix the score',
    content: [
      h(
        'p',
        {},
        row
          ? `This replaces ${scoreText(row.score)}, whether it is better or worse.`
          : 'This gives the member a score.',
        scope,
        history && ' The member’s history will be cleared.',
      ),
      score.element,
    ],
    action: () => correct(profile, 'fix', 'The score is fixed.', {score: score.score()}).then(reload),
  });
}

/** @type {Opener} */
function openRenameDialog(_, profile) {
  const who = isolated(profile.member);
  const name = input({required: true});
  openDialog({
    title: `Rename ${who}`,
    verb: 'Rename',
    content: [
      h(
        'p',
        {},
        'Its scores, groups and history will move to the new name, in every period. ',
        'A score that is later sent under the old name starts a new member.',
      ),
      field('New name', name),
    ],
    async action() {
      const to = nameFromText(name.value);
      const changed = await correct(profile, 'rename', `${who} is now ${isolated(to)}.`, {to_hex: toHex(to)});
      if (changed) location.replace(memberAddress(profile.board.key, to));
    },
  });
}

/** @type {Opener} */
function openForgetDialog(_, profile) {
  const who = isolated(profile.member);
  openDialog({
    title: `Forget ${who}?`,
    verb: 'Forget for good',
    danger: true,
    content: [
      h(
        'p',
        {},
        `This erases all that ${isolated(profile.board.name)} knows of ${who}: its scores in every period, `,
        'its groups, its attempts and its history. It cannot be undone.',
      ),
    ],
    async action() {
      await correct(profile, 'forget', `${who} is forgotten.`);
      location.replace(boardAddress(profile.board.key));
    },
  });
}

/**
 * @param {Visit} visit
 * @param {Profile} profile
 * @param {Write} write
 */
export function openRevokeDialog({reload}, profile, {id, score, time}) {
  openDialog({
    title: `Revoke ${scoreText(score)}?`,
    verb: 'Revoke',
    danger: true,
    content: [
      h(
        'p',
        {},
        `The scores of ${isolated(profile.member)} will be worked out again, in every period, as if this one `,
        `from ${momentText(time)} had never been sent. It cannot be undone.`,
      ),
    ],
    action: () => correct(profile, 'revoke', 'The score is revoked.', {id}).then(reload),
  });
}

/**
 * Null if the user may do none of it.
 * @param {Visit} visit
 * @param {Profile} profile
 */
export function moderationCard(visit, profile) {
  const {board, hidden} = profile;
  const fixable = !isWindow(board.kind) && !board.part.grouping;
  /** @type {[allowed: boolean, label: string, purpose: string, open: Opener][]} */
  const actions = [
    [board.may('hide') && !hidden, 'Hide', 'Take it out of the standings.', openHideDialog],
    [board.may('unhide') && hidden, 'Unhide', 'Put it back in the standings.', openUnhideDialog],
    [board.may('fix') && fixable, 'Fix score', 'Set the score by hand.', openFixDialog],
    [board.may('rename'), 'Rename', 'Give it another name.', openRenameDialog],
    [board.may('forget'), 'Forget', 'Erase all that is known of it.', openForgetDialog],
  ];
  const lines = actions
    .filter(([allowed]) => allowed)
    .map(([, label, purpose, open]) =>
      h(
        'div',
        {},
        h('span', {class: 'hint'}, purpose),
        button(label, () => open(visit, profile), {
          class: open === openForgetDialog ? 'compact danger' : 'compact',
        }),
      ),
    );
  return lines.length > 0 ? card('Moderate', cardBody(h('div', {class: 'actions'}, lines))) : null;
}
