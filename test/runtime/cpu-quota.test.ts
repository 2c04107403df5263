import { cpuQuota } from '../../lib/runtime/cpu-quota';
import { useFolder } from '../support';
import { mockCgroups } from '../support/cgroups';

const inRoot = useFolder();

const quotaWith = (groups: string, files: Record<string, string>): number =>
  cpuQuota(mockCgroups(inRoot(), groups, files));

test('reads cgroup v2', () => {
  expect(quotaWith('0::/', { 'cpu.max': '150000 100000' })).toBe(1.5);
});

test('takes the lowest of a group and its ancestors', () => {
  const files = { 'a/cpu.max': '200000 100000', 'a/b/cpu.max': '400000 100000' };
  expect(quotaWith('0::/a/b/c', files)).toBe(2);
});

test("reads cgroup v1, where a container sees the host's path but its own files at the root", () => {
  const files = { 'cpu/cpu.cfs_quota_us': '300000', 'cpu/cpu.cfs_period_us': '100000' };
  expect(quotaWith('5:cpuset:/\n4:cpu,cpuacct:/docker/abc', files)).toBe(3);
});

test.each([
  ['max', '0::/', { 'cpu.max': 'max 100000' }],
  ['-1', '4:cpu:/', { 'cpu/cpu.cfs_quota_us': '-1', 'cpu/cpu.cfs_period_us': '100000' }],
  ['an empty file', '0::/', { 'cpu.max': '' }],
  ['no cgroups', '', {}],
])('%s is no limit', (_, groups, files) => {
  expect(quotaWith(groups, files)).toBe(Number.POSITIVE_INFINITY);
});
