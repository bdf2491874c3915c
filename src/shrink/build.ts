import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { formatBytes, WordwellError } from '../errors.js';
import type { Model } from '../model/model.js';
import type { JobOptions } from '../progress.js';
import { MEASURING, share } from './agreement.js';
import type { BudgetPlan } from './budget.js';
import type { Domain } from './domain.js';
import { TIER } from './needs.js';
import type { Plan } from './plan.js';
import { SPARE_BYTES } from './sizes.js';
import { type Child, writePlan } from './write-plan.js';

const MAX_REPAIRS = 4;
const MAX_OVERSHOOTS = 4;

export interface Built extends Child {
  readonly plan: Plan;
  /** For the words of the corpus. */
  readonly neighborOverlap?: number;
}

export interface BuildJob extends JobOptions {
  readonly parent: Model;
  readonly domain?: Domain;
  readonly maxSize?: number;
  /** Makes a plan that stays `less` bytes under the size. */
  plan(less: number): Promise<Plan | BudgetPlan>;
}

/**
 * Writes a plan and checks it, again if need be: sizes are only estimated until LMDB has filled its pages, and a
 * rounded word can stray among the exact neighbours of a corpus word.
 */
export async function buildChecked(folder: string, job: BuildJob): Promise<Built> {
  const { parent, domain, maxSize = Number.POSITIVE_INFINITY } = job;
  let plan = await job.plan(0);
  for (let [less, overshoots, repairs] = [0, 0, 0]; ; ) {
    const child = await writePlan(parent, plan, folder, job);
    try {
      const excess = folderBytes(folder) + SPARE_BYTES - maxSize;
      if (excess > 0) {
        if (++overshoots > MAX_OVERSHOOTS) throw tooLarge(maxSize, excess);
        less += overshoots * excess + SPARE_BYTES;
        plan = await job.plan(less);
      } else {
        const found = domain && (await compareNeighbors(domain, child, job));
        const isRepairable = plan.exactTier <= TIER.neighbor && repairs++ < MAX_REPAIRS;
        if (!found?.strays.size || !isRepairable || !('amend' in plan))
          return { ...child, plan, neighborOverlap: found?.overlap };
        plan = plan.amend(found.strays, 0);
      }
    } catch (error) {
      await child.model.close();
      throw error;
    }
    await child.model.close();
    rmSync(folder, { recursive: true });
    mkdirSync(folder);
  }
}

export function folderBytes(folder: string): number {
  return readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
}

/** Strays are the parent's ranks of words that stand where the parent's lists have others. */
async function compareNeighbors(
  domain: Domain,
  child: Child,
  job: JobOptions,
): Promise<{ overlap: number; strays: Set<number> }> {
  const strays = new Set<number>();
  let [found, all] = [0, 0];
  await domain.search(child.model, MEASURING, job, (index, ranks) => {
    const expected = domain.neighborsOf(index);
    all += expected.length;
    for (const rank of ranks.map((own) => child.parentRanks[own])) {
      if (expected.includes(rank)) found++;
      else strays.add(rank);
    }
  });
  return { overlap: share(found, all), strays };
}

function tooLarge(maxSize: number, excess: number): WordwellError {
  const sizes = `No model fits in ${formatBytes(maxSize)}: the last one tried took ${formatBytes(maxSize + excess)}`;
  return new WordwellError('limit_exceeded', `${sizes}. Raise --max-size.`);
}
