import { readFile } from 'node:fs/promises';
import type { Routes } from '../context.js';

/** Also right when the tests run this file from src/. */
const FOLDER = new URL('../../../dist/web/', import.meta.url);

const FILES = [
  ['/', 'index.html', 'text/html'],
  ['/playground/main.js', 'main.js', 'text/javascript'],
  ['/playground/main.css', 'main.css', 'text/css'],
  ['/playground/icon.svg', 'icon.svg', 'image/svg+xml'],
] as const;

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // With no policy allowed, the browser refuses to turn any string into markup.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

const HEADERS = {
  'content-security-policy': POLICY,
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-cache',
};

/** The page holds no data, so it needs no key. It asks for one when the API does. */
export const playgroundRoutes: Routes = async (app) => {
  for (const [url, file, type] of FILES) {
    app.get(url, { config: { public: true }, schema: { hide: true } }, async (_request, reply) => {
      const content = await readFile(new URL(file, FOLDER));
      return reply.headers(HEADERS).type(`${type}; charset=utf-8`).send(content);
    });
  }
};
