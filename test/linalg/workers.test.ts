import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

test('workers share BLAS and LAPACK, through forks and up to the exit, in silence', () => {
  const scenario = join(__dirname, 'scenarios', 'workers.mjs');
  const { status, stdout, stderr } = spawnSync(process.execPath, [scenario], { encoding: 'utf8' });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(Number.parseFloat(stdout)).toBeLessThan(1e-12);
});
