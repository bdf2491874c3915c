import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, posix } from 'node:path';
import { expect, test } from 'vitest';
import { ERROR_TITLES } from '../src/errors.js';
import { wordwell } from './support/cli.js';
import { projectPath } from './support/files.js';

const PAGES = ['.', 'docs', 'bench', 'examples', 'models'].flatMap((folder) =>
  readdirSync(projectPath(folder)).flatMap((name) => (name.endsWith('.md') ? [`${folder}/${name}`] : [])),
);
const read = (page) => readFileSync(projectPath(page), 'utf8');
const anchorsOf = (page) =>
  Array.from(read(page).matchAll(/^#+ (.+)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('the API page lists every error code', () => {
  expect(Object.keys(ERROR_TITLES).filter((code) => !read('docs/http-api.md').includes(`\`${code}\``))).toEqual([]);
});

test("the settings page lists every flag of the server's", async () => {
  const flags = (await wordwell(['serve', '--help'])).stdout.match(/^ {2}--[\w-]+/gm).map((flag) => flag.trim());
  expect(flags.filter((flag) => !read('docs/cli.md').includes(`\`${flag}\``))).toEqual([]);
});

test('every link between pages leads somewhere', () => {
  const broken = PAGES.flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)).flatMap(([link, file, anchor]) => {
      const target = file ? `${dirname(page)}/${file}` : page;
      return existsSync(projectPath(target)) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : [page + link];
    }),
  );
  expect(broken).toEqual([]);
});

test('the package holds what its README and manual link to', () => {
  const shipped = ['README.md', 'LICENSE', ...JSON.parse(read('package.json')).files];
  const targets = PAGES.filter((page) => /^(\.\/README|docs\/)/.test(page)).flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!http)([^)#]+)/g), ([, file]) => posix.join(dirname(page), file)),
  );
  expect(targets.filter((target) => !shipped.some((entry) => `${target}/`.startsWith(`${entry}/`)))).toEqual([]);
});
