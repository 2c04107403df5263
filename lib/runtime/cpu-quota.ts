// A container's CPU limit, which OpenMP and Node 20 both overlook.

import { type Cgroup, cgroupsOf } from '../core/cgroup.js';

function quotaOf({ isVersion2, read }: Cgroup): number {
  const [quota, period] = isVersion2
    ? read('cpu.max').split(' ')
    : [read('cpu.cfs_quota_us'), read('cpu.cfs_period_us')];
  const cpus = Number(quota) / Number(period);
  // "max", -1 and a missing file all mean no limit.
  return cpus > 0 ? cpus : Infinity;
}

/** The CPUs' worth of time that this process's cgroup and its ancestors allow, or Infinity. */
export function cpuQuota(root = ''): number {
  return Math.min(...cgroupsOf('cpu', root).map(quotaOf));
}
