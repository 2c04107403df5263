import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Makes a mock file system in `root`: a process's cgroup list, and files under /sys/fs/cgroup. */
export function mockCgroups(root: string, groups: string, files: Record<string, unknown>): string {
  const write = (path: string, content: unknown) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `${content}\n`);
  };
  write('proc/self/cgroup', groups);
  for (const [path, content] of Object.entries(files)) write(`sys/fs/cgroup/${path}`, content);
  return root;
}
