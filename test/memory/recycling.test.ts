// The memory of dropped results is reused, and that of kept ones never is.

import { join } from 'node:path';
import { runScenario } from '../support/child';

// In a shared nursery, small and large, and in one of its own.
test.each([500, 20_000, 400_000])('results of %i elements', (size) => {
  const { changed, freshShare } = runScenario<{ changed: string[]; freshShare: number }>(
    join(__dirname, 'scenarios/recycling.mjs'),
    { args: [`${size}`] },
  );
  expect(changed).toEqual([]);
  // With no reuse it would be above 1.
  expect(freshShare).toBeLessThan(0.5);
});

test('large results that are alive several at a time', () => {
  const { freshShare } = runScenario<{ freshShare: number }>(
    join(__dirname, 'scenarios/overlapping.mjs'),
  );
  expect(freshShare).toBeLessThan(0.05);
});
