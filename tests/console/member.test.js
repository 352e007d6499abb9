import assert from 'node:assert/strict';
import {test} from 'node:test';

import {button, heading, inspect, link, setUp, showsRows} from './support.js';

test('a member leads to its own row in each of its standings', async (t) => {
  const {server, page} = await setUp(t);
  server.run(
    'LB.CREATE game FIELDS xp:int PERIODS week,all TIERS bronze:1:0,gold:0:1 COHORT 20',
    ...Array.from({length: 60}, (_, i) => `LB.SUBMIT game p${i + 1} ${100 - i}`),
  );
  await page.goto('/#/boards/game/members/p50');
  await link(page, 'All time').click();
  await showsRows(page, ['26 p26 75']);
  await page.locator('tr.marked', {hasText: 'p50'}).waitFor();
  await page.goBack();
  await link(page, 'bronze-3').click();
  await showsRows(page, ['1 p41 60']);
});

test('a moderator looks into a member, and corrects it', async (t) => {
  const {server, page} = await setUp(t);
  server.run(
    'LB.CREATE game FIELDS xp:int MODE ADD PERIODS week,all GROUPS country HISTORY 7d ATTEMPTS 10 ' +
      'TIERS bronze:1:0,gold:0:1 COHORT 3',
    'LB.SUBMIT game bob 100',
    'LB.SUBMIT game cy 10',
    ...[20, 35, 9000, 25].map((xp) => `LB.SUBMIT game ann ${xp} GROUP country SE META "lesson ${xp}"`),
  );
  const neighbours = (rows) => showsRows(page, rows, 'Neighbours');
  const dialog = page.getByRole('dialog');

  await page.goto('/#/boards/game');
  await link(page, 'ann').click();
  await page.getByText('1 of 3 in bronze-1, going up').waitFor();
  await page.getByRole('row', {name: /Country: .SE. 1 of 1 9,080/}).waitFor();
  await page.getByRole('img', {name: /highest 9,000/}).waitFor();
  await inspect(page, 'member');

  await button(page, 'Revoke 9,000').click();
  await dialog.getByText('had never been sent').waitFor();
  await inspect(page, 'revoke');
  await page.keyboard.press('Escape');
  assert.deepEqual(server.run('ZSCORE game ann'), ['9080']);
  await button(page, 'Revoke 9,000').click();
  await button(dialog, 'Revoke').click();
  await neighbours(['1 bob 100', '2 ann 80']);

  await button(page, 'Hide').click();
  await button(dialog, 'Hide').click();
  await page.getByText('This member is hidden').waitFor();
  assert.deepEqual(server.run('LB.HIDDEN game'), ['ann']);
  await button(page, 'Unhide').click();
  await button(dialog, 'Unhide').click();
  await neighbours(['1 bob 100', '2 ann 80']);

  server.run('LB.FIX game ann 85');
  await neighbours(['1 bob 100', '2 ann 85']);
  await button(page, 'Fix score').click();
  await dialog.getByText('This replaces 85').waitFor();
  await dialog.getByLabel('Xp').fill('150');
  await button(dialog, 'Fix the score').click();
  await neighbours(['1 ann 150']);
  assert.deepEqual(server.run('ZSCORE game@all ann'), ['80']);

  await button(page, 'Rename').click();
  await dialog.getByLabel('New name').fill('Åsa');
  await button(dialog, 'Rename').click();
  await heading(page, 'Åsa').waitFor();

  await button(page, 'Forget').click();
  await button(dialog, 'Forget for good').click();
  await showsRows(page, ['1 bob 100', '2 cy 10']);
});
