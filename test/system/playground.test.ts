import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { fixture, projectPath, scratchFolder } from '../support/files.js';
import { jsonLines, topicRows } from '../support/labelled.js';
import { getJson, serve, wordwell } from '../support/services.js';

const VIEWS = ['neighbors', 'subwords', 'analogy', 'similarity', 'compare', 'search', 'classify'];
const SOON = { timeout: 20_000 };
const browser = await launchBrowser();
afterAll(() => browser.close());

/** A page that notes each script error, policy violation and outside request as a fault. */
async function visit({ url }, fragment = '', options = {}) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
  await page.goto(`${url}/${fragment}`);
  return { page, faults, labels: () => page.locator('.bar .label').allTextContents() };
}

test('shows the neighbours that the API gives, follows the keyboard, and keeps its state in the URL', async () => {
  const server = await serve(['starter']);
  const { page, faults, labels } = await visit(server);
  const neighborsOf = async (word) =>
    (await getJson(server, `/v1/neighbors?word=${word}&k=18`)).neighbors.map((neighbor) => neighbor.word);
  await page.getByLabel('Word', { exact: true }).fill('violin');
  await page.keyboard.press('Enter');
  await expect.poll(labels, SOON).toEqual(await neighborsOf('violin'));

  const [next] = await labels();
  await page.locator('a.bar').first().press('Enter');
  await expect.poll(labels, SOON).toEqual(await neighborsOf(next));
  await page.reload();
  await expect.poll(labels, SOON).toEqual(await neighborsOf(next));
  await page.goBack();
  await expect.poll(labels, SOON).toEqual(await neighborsOf('violin'));
  expect(faults).toEqual([]);
});

test('every view draws at phone width in the dark, and its curl commands run', async () => {
  const head = join(scratchFolder(), 'topics.wordwell');
  await wordwell('classifier', 'train', jsonLines(topicRows()), '--model', 'starter', '-o', head);
  const server = await serve(['starter', fixture('models/tiny.bin'), head]);
  for (const view of VIEWS) {
    const phone = { viewport: { width: 360, height: 740 }, colorScheme: 'dark' };
    const { page, faults } = await visit(server, `#${view}`, phone);
    await page.locator('.result .card').first().waitFor();
    const commands = await page.locator('.terminal pre').allTextContents();
    expect(commands.length, view).toBeGreaterThan(0);
    for (const command of commands) {
      expect(JSON.parse(execFileSync('sh', ['-c', command], { stdio: 'pipe' })), command).toHaveProperty('model');
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBeLessThanOrEqual(360);
    expect(faults).toEqual([]);
  }
});

test("keeps a user's text as text, in the page and in the command", async () => {
  const text = `<img src=x onerror=alert(1)> it's $(coffee) \`tea\``;
  const server = await serve(['starter']);
  const { page, faults, labels } = await visit(
    server,
    `#search?${new URLSearchParams({ query: 'tea', documents: text })}`,
  );
  await expect.poll(labels, SOON).toEqual([text]);
  expect(await page.locator('main img').count()).toBe(0);
  const command = await page.locator('.terminal pre').textContent();
  const sent = execFileSync('sh', ['-c', `curl() { printf '%s\\n' "$@"; }; ${command}`], { encoding: 'utf8' });
  expect(JSON.parse(sent.trim().split('\n').at(-1)).input).toEqual(['tea', text]);
  expect(faults).toEqual([]);
});

test('asks for the key, never shows it, and says when the server has gone', async () => {
  const server = await serve(['starter', '--api-key=open-sesame']);
  const { page, labels } = await visit(server);
  for (const [key, outcome] of [
    ['wrong', 'That key was not accepted'],
    ['open-sesame', 'Nearest to coffee'],
  ]) {
    await page.getByLabel('API key').fill(key);
    await page.keyboard.press('Enter');
    await page.getByText(outcome).first().waitFor();
  }
  expect(await labels()).toHaveLength(18);
  expect(page.url() + (await page.content())).not.toContain('open-sesame');

  await server.stop();
  await page.getByLabel('Word', { exact: true }).fill('king');
  await page.getByRole('button', { name: 'Try again' }).waitFor();
});

test('the reference page works offline', async () => {
  const { page, faults } = await visit(await serve(['starter']), 'docs');
  await page.getByText('/v1/neighbors').first().waitFor();
  expect(faults).toEqual([]);
});

test('the script is under 150 kB gzipped', () => {
  expect(gzipSync(readFileSync(projectPath('dist/web/main.js'))).length).toBeLessThan(150_000);
});
