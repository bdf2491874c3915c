import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

const CGROUP = '/sys/fs/cgroup';

/** The cores this process may use. Node 20 counts the host's, whatever the container's CPU limit. */
export function usableCpus(): number {
  const [quota, period] = [`${CGROUP}/cpu.max`, `${CGROUP}/cpu/cpu.cfs_quota_us`, `${CGROUP}/cpu/cpu.cfs_period_us`]
    .filter(existsSync)
    .flatMap((file) => readFileSync(file, 'utf8').trim().split(' '))
    .map(Number);
  const limit = quota > 0 ? Math.max(1, Math.floor(quota / period)) : Number.POSITIVE_INFINITY;
  return Math.min(limit, availableParallelism());
}
