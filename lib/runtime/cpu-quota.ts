// A container's CPU limit, which OpenMP and Node 20 both overlook.

import { readFileSync } from 'node:fs';
import { posix } from 'node:path';

function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** "max", -1 and a missing file all mean no limit. */
function ratio(quota: string, period: string): number {
  const cpus = Number(quota) / Number(period);
  return cpus > 0 ? cpus : Infinity;
}

function quotaOf(directory: string, isUnified: boolean): number {
  if (!isUnified) {
    return ratio(read(`${directory}/cpu.cfs_quota_us`), read(`${directory}/cpu.cfs_period_us`));
  }
  const [quota, period] = read(`${directory}/cpu.max`).split(' ');
  return ratio(quota, period);
}

/** The CPUs' worth of time that this process's cgroup and its ancestors allow, or Infinity. */
export function cpuQuota(root = ''): number {
  let cpus = Infinity;
  const groups = read(`${root}/proc/self/cgroup`).matchAll(/^\d+:([^:]*):(\/.*)$/gm);
  for (const [, controllers, group] of groups) {
    const isUnified = controllers === '';
    if (!isUnified && !controllers.split(',').includes('cpu')) continue;
    const mount = `${root}/sys/fs/cgroup${isUnified ? '' : '/cpu'}`;
    for (let path = group; ; path = posix.dirname(path)) {
      cpus = Math.min(cpus, quotaOf(mount + path, isUnified));
      if (path === '/') break;
    }
  }
  return cpus;
}
