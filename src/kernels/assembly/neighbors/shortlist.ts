// Hands out clusters, the closest first. Few are ever taken, so they are not sorted: each run keeps its largest.
import { indexOf, largest } from './lanes';

const RUN: usize = 64;

let clusters: usize;
/** Each cluster's closeness, then the largest in each run. */
export let priorities: usize;

export function setShortlist(at: usize, clusterCount: usize): void {
  priorities = at;
  clusters = clusterCount;
}

function runCount(): usize {
  return (clusters / RUN + 15) & ~15;
}

function rankRun(run: usize): void {
  const best = run * RUN < clusters ? largest(priorities + 4 * RUN * run, RUN) : -Infinity;
  store<f32>(priorities + 4 * (clusters + run), best);
}

/** Call this once `priorities` is filled. */
export function rankRuns(): void {
  for (let run: usize = 0; run < runCount(); run++) rankRun(run);
}

export function bestCloseness(): f32 {
  return largest(priorities + 4 * clusters, runCount());
}

/** Removes and returns the cluster that `bestCloseness` found. */
export function takeCluster(closeness: f32): usize {
  const run = indexOf(priorities + 4 * clusters, closeness);
  const cluster = run * RUN + indexOf(priorities + 4 * RUN * run, closeness);
  store<f32>(priorities + 4 * cluster, -Infinity);
  rankRun(run);
  return cluster;
}
