// Writes openapi/openapi.json from the routes' schemas, or with --check fails if it is out of date.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Catalog } from '../src/catalog/catalog.js';
import { buildApp } from '../src/http/app.js';
import { DEFAULT_SETTINGS } from '../src/http/settings.js';

const FILE = 'openapi/openapi.json';

const { app } = await buildApp(new Catalog(), DEFAULT_SETTINGS);
await app.ready();
const text = `${JSON.stringify(app.swagger(), undefined, 2)}\n`;
await app.close();

if (!process.argv.includes('--check')) {
  mkdirSync('openapi', { recursive: true });
  writeFileSync(FILE, text);
} else if (readFileSync(FILE, 'utf8') !== text) {
  console.error(`${FILE} is out of date. Run: npm run openapi`);
  process.exitCode = 1;
}
