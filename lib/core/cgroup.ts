// Linux's control groups, whose files hold the limits of a container or a service.

import { readFileSync } from 'node:fs';
import { posix } from 'node:path';

export interface Cgroup {
  /** Version 2 names its files differently from version 1. */
  readonly isVersion2: boolean;
  /** The text of one of the group's files, or '' if it cannot be read. */
  read(name: string): string;
}

function readIfPossible(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** This process's group and its ancestors, whose limits all apply. `root` is for tests. */
export function cgroupsOf(controller: 'cpu' | 'memory', root = ''): Cgroup[] {
  const lines = [...readIfPossible(`${root}/proc/self/cgroup`).matchAll(/^\d+:([^:]*):(\/.*)$/gm)];
  // A controller belongs to version 2 unless a line of version 1 names it.
  const line =
    lines.find(([, controllers]) => controllers.split(',').includes(controller)) ??
    lines.find(([, controllers]) => controllers === '');
  if (line === undefined) return [];
  const isVersion2 = line[1] === '';
  const mount = `${root}/sys/fs/cgroup${isVersion2 ? '' : `/${controller}`}`;
  const groups: Cgroup[] = [];
  for (let path = line[2]; ; path = posix.dirname(path)) {
    const folder = path === '/' ? mount : mount + path;
    groups.push({ isVersion2, read: (name) => readIfPossible(`${folder}/${name}`) });
    if (path === '/') return groups;
  }
}
