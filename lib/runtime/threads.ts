import { addon } from '../core/addon.js';
import { cpuQuota } from './cpu-quota.js';

function defaultThreads(): number {
  const requested = Number.parseInt(process.env.OMP_NUM_THREADS ?? '', 10);
  if (requested > 0) return Math.min(requested, addon.maxThreads);
  // Rounded down: threads beyond the quota get the whole process throttled.
  return Math.max(1, Math.min(addon.cpus, Math.floor(cpuQuota())));
}

// The budget belongs to the process, so a worker that loads later leaves it as it is.
if (addon.getThreads() === 0) addon.setThreads(defaultThreads());
