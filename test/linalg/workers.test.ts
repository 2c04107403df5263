import { join } from 'node:path';
import { runScenario } from '../support/child';

test('workers share BLAS and LAPACK, through forks and up to the exit, in silence', () => {
  expect(runScenario(join(__dirname, 'scenarios', 'workers.mjs'))).toBeLessThan(1e-12);
});
