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
