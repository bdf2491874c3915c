import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const steps: (() => unknown)[] = [];

/** Registers a step for the end of the suite. */
export function defer(step: () => unknown): void {
  steps.push(step);
}

export async function cleanUp(): Promise<void> {
  for (const step of steps.splice(0).reverse()) await step();
}

/** Makes something when a row first asks for it, and shares it with the suite's later rows. */
export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    if (!made) {
      made = { value: make() };
      defer(() => {
        made = undefined;
      });
    }
    return made.value;
  };
}

/** An empty folder that is removed when the suite ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'wordwell-bench-'));
  defer(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
