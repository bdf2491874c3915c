// Retakes the README's picture of the playground: npx tsx scripts/screenshot.ts
import { cleanUp, startWordwell } from '../bench/harness/index.js';
import { launchBrowser } from '../test/support/browser.js';

const [browser, server] = [await launchBrowser(), await startWordwell(['starter'], { port: 8080 })];
try {
  const page = await browser.newPage({ viewport: { width: 1200, height: 860 }, deviceScaleFactor: 1.5 });
  await page.goto(`${server.url}/#neighbors?word=violin`);
  await page.locator('.result .card').first().waitFor();
  await page.screenshot({ path: 'docs/playground.png', animations: 'disabled' });
} finally {
  await Promise.all([browser.close(), cleanUp()]);
}
