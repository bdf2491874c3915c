import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** The Chromium on PATH, or the one that $WORDWELL_BROWSER names. It resolves no host name. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: process.env.WORDWELL_BROWSER ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}
