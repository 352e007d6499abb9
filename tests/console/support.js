// A real server and a real browser for each test. RANKD_BUILD_DIR names the directory that holds rankd.
// With RANKD_SCREENSHOTS naming a directory, each call of inspect() also saves its screens there. With
// RANKD_CONSOLE_SOURCE set, the pages' files come from the source tree, so that a change needs no build.

import assert from 'node:assert/strict';
import {execFileSync, spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {connect, createServer} from 'node:net';
import {tmpdir} from 'node:os';
import {join, resolve} from 'node:path';
import {after, before} from 'node:test';
import {setTimeout as sleep} from 'node:timers/promises';
import {isDeepStrictEqual} from 'node:util';

import axe from 'axe-core';
import {chromium} from 'playwright-core';

const HOST = '127.0.0.1';
// Browsers tell a site more on localhost than they do under a name like this.
const SITE = 'scores.test';
const PATIENCE_MS = Number(process.env.RANKD_PATIENCE_MS ?? 60_000);
const RANKD = resolve(process.env.RANKD_BUILD_DIR ?? join(import.meta.dirname, '../../build'), 'rankd');
const DESKTOP = {width: 1280, height: 800};
const PHONE = {width: 390, height: 720};

let browser;
before(async () => {
  browser = await chromium.launch({
    executablePath: process.env.RANKD_CHROMIUM ?? '/usr/bin/chromium',
    args: [`--host-resolver-rules=MAP ${SITE} ${HOST}`],
  });
});
after(() => browser.close());

/** A closed connection is left to linger on the port, so that the system gives it to nobody else. */
async function freePort() {
  const probe = createServer((socket) => socket.destroy()).listen(0, HOST);
  await once(probe, 'listening');
  const {port} = probe.address();
  await once(connect(port, HOST).resume(), 'close');
  await once(probe.close(), 'close');
  return port;
}

/** Waits until `read` gives what is expected. */
export async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!isDeepStrictEqual(await read(), expected) && Date.now() < deadline) await sleep(50);
  assert.deepEqual(await read(), expected);
}

function listens(port) {
  const socket = connect(port, HOST);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

class Server {
  constructor(port, httpPort, password, time, flags) {
    this.directory = mkdtempSync(join(tmpdir(), 'rankd-console-'));
    Object.assign(this, {port, httpPort, password, flags, url: `http://${HOST}:${httpPort}`});
    this.time = time;
  }

  /** Moves the clock of a server that was set up with a time. That clock stands still otherwise. */
  setTime(time) {
    this.time = time;
    this.run(`CONFIG SET test-clock ${Date.parse(time)}`);
  }

  async start() {
    const flags = {
      dir: this.directory,
      bind: HOST,
      port: this.port,
      'http-port': this.httpPort,
      requirepass: this.password,
      ...this.flags,
      ...(this.time && {'test-clock': Date.parse(this.time)}),
    };
    this.process = spawn(
      RANKD,
      Object.entries(flags).flatMap(([name, value]) => [`--${name}`, value]),
      {stdio: ['ignore', 'pipe', 'ignore']},
    );
    this.messages = '';
    this.process.stdout.on('data', (text) => (this.messages += text));
    await eventually(() => this.messages.includes('Ready to accept connections'), true);
    this.consoleAddress = this.messages.match(/The console is at (\S+)/)[1];
  }

  async stop() {
    if (this.process.kill()) await once(this.process, 'exit');
    assert.equal(this.process.exitCode, 0);
  }

  /** Reads from the API as the default user. */
  async get(path) {
    const password = this.password || this.consoleAddress.split('#password=')[1];
    return (await fetch(this.url + path, {headers: {Authorization: `Basic ${btoa(`:${password}`)}`}})).json();
  }

  /** Runs commands as redis-cli reads them, and gives their replies as lines. None may fail. */
  run(...commands) {
    const env = {...process.env, ...(this.password && {REDISCLI_AUTH: this.password})};
    const output = execFileSync('redis-cli', ['-p', this.port], {
      input: commands.join('\n'),
      encoding: 'utf8',
      env,
    });
    assert.doesNotMatch(output, /^(ERR|NOPERM|WRONGTYPE) /m);
    return output.trimEnd().split('\n');
  }
}

/**
 * Gives a test its server and its page, which has signed in if the server has no password. An error in the page's
 * scripts, or a breach of its policy, fails the test.
 */
export async function setUp(test, {password = '', locale = 'en-US', time, flags} = {}) {
  const server = new Server(await freePort(), await freePort(), password, time, flags);
  const context = await browser.newContext({
    baseURL: server.url,
    viewport: DESKTOP,
    locale,
    timezoneId: 'Asia/Tokyo',
    reducedMotion: 'reduce',
  });
  const faults = [];
  test.after(async () => {
    await context.close();
    await server.stop().finally(() => rmSync(server.directory, {recursive: true}));
    assert.deepEqual(faults, []);
  });
  await server.start();
  context.setDefaultTimeout(PATIENCE_MS);
  if (process.env.RANKD_CONSOLE_SOURCE) {
    const source = join(import.meta.dirname, '../../src/http');
    await context.route('*/**/console/**', (route) =>
      route.fulfill({path: source + new URL(route.request().url()).pathname}),
    );
  }
  const page = await context.newPage();
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on(
    'dialog',
    (dialog) => faults.push(`a script opened a dialog: ${dialog.message()}`) && dialog.dismiss(),
  );
  page.on(
    'console',
    (message) =>
      /Content Security Policy|Trusted/.test(message.text()) &&
      !message.text().includes('img-src') &&
      faults.push(message.text()),
  );
  if (!password) {
    await page.goto(server.consoleAddress);
    await button(page, 'Sign out').waitFor();
    await page.goto('about:blank');
  }
  return {server, page};
}

/** Like setUp, but the page's server is one of two shards. `other` is the second. */
export async function setUpCluster(test) {
  const [url, peerUrl] = [`http://${HOST}:${await freePort()}`, `http://${HOST}:${await freePort()}`];
  const flags = {'cluster-etcd': url};
  const other = new Server(await freePort(), await freePort(), '', undefined, flags);
  const etcd = spawn(
    process.env.RANKD_ETCD ?? 'etcd',
    Object.entries({
      'data-dir': join(other.directory, 'etcd'),
      'listen-client-urls': url,
      'advertise-client-urls': url,
      'listen-peer-urls': peerUrl,
      'initial-advertise-peer-urls': peerUrl,
      'initial-cluster': `default=${peerUrl}`,
    }).flatMap(([name, value]) => [`--${name}`, value]),
    {stdio: 'ignore'},
  );
  test.after(async () => {
    if (etcd.kill('SIGKILL')) await once(etcd, 'exit');
    await other.stop().finally(() => rmSync(other.directory, {recursive: true}));
  });
  await other.start();
  const {server, page} = await setUp(test, {flags});
  await eventually(async () => (await server.get('/api/cluster')).nodes.length, 2);
  server.run('CLUSTER CREATE 0');
  await eventually(async () => (await other.get('/api/cluster')).state, 'ok');
  return {server, other, page};
}

/** Puts nginx with a plain proxy_pass in front of the server, and gives its address. */
export async function behindNginx(test, server) {
  const port = await freePort();
  const temporaries = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path .;`,
  );
  writeFileSync(
    join(server.directory, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}
     http {
       access_log off; ${temporaries.join(' ')}
       server { listen ${HOST}:${port}; location / { proxy_pass ${server.url}; } }
     }`,
  );
  const nginx = spawn('/usr/sbin/nginx', ['-p', server.directory, '-c', 'nginx.conf', '-e', 'stderr'], {
    stdio: 'ignore',
  });
  test.after(() => nginx.kill());
  await eventually(() => listens(port), true);
  return `http://${SITE}:${port}`;
}

/** Checks what is on the screen for accessibility and fit, at both widths and in both themes. */
export async function inspect(page, name) {
  const folder = process.env.RANKD_SCREENSHOTS;
  await page.evaluate(() => scrollTo(0, 0));
  await page.evaluate(`window.axe || (() => {${axe.source}})(); undefined`);
  for (const [viewport, colorScheme, checked] of [
    [PHONE, 'light'],
    [PHONE, 'dark', true],
    [DESKTOP, 'dark'],
    [DESKTOP, 'light', true],
  ]) {
    if (!checked && !folder) continue;
    await page.setViewportSize(viewport);
    await page.emulateMedia({colorScheme});
    const where = `${name}-${viewport.width}-${colorScheme}`;
    if (folder) await page.screenshot({path: join(folder, `${where}.png`), fullPage: true});
    if (!checked) continue;
    const {violations} = await page.evaluate(() =>
      window.axe.run({preload: false, resultTypes: ['violations']}),
    );
    assert.deepEqual(
      violations.map(({id, nodes}) => `${where}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      [],
    );
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    assert.ok(width <= viewport.width, `${where} is ${width} wide`);
  }
}

export const button = (scope, name) => scope.getByRole('button', {name, exact: true});
export const link = (scope, name) => scope.getByRole('link', {name, exact: true});
export const heading = (scope, name) => scope.getByRole('heading', {name, exact: true});

/** Waits until the first rows of a table of standings are these, each as "rank member score". */
export function showsRows(scope, expected, table = 'Standings') {
  const lines = scope.getByRole('group', {name: table, exact: true}).locator('tbody tr');
  const read = () =>
    lines.evaluateAll((rows) =>
      rows.map((row) =>
        Array.from(row.querySelectorAll('.rank, .fills, .score'), (cell) => cell.textContent).join(' '),
      ),
    );
  return eventually(async () => (await read()).slice(0, Math.max(expected.length, 1)), expected);
}

/** Waits until the problem that is shown beside a field matches. */
export async function showsProblem(scope, label, words) {
  const control = scope.getByLabel(label, {exact: true}).and(scope.locator('[aria-invalid]'));
  const id = await control.getAttribute('aria-errormessage');
  assert.match(await scope.locator(`#${id}`).textContent(), words);
}

/** Has the next request to such an address arrive, and its answer get lost. */
export const loseAnswer = (page, address) =>
  page.route(address, (route) => route.fetch().then(() => route.abort()), {times: 1});

/** Presses the button that saves a file, and gives the file's bytes. */
export async function downloadBy(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFileSync(await download.path());
}

export const chooseFile = (page, name, content) =>
  page
    .getByLabel('Drop a file here')
    .setInputFiles({name, mimeType: 'text/plain', buffer: Buffer.from(content)});
