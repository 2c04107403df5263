// Deferred and eager code must be told apart only by the clock. DEFER_ROUNDS=5000 tries more.

import { join } from 'node:path';
import { runScenario } from '../support/child';

const ROUNDS = Number(process.env.DEFER_ROUNDS ?? 250);

test('random programs that write, alias and dispose see the same bits in both modes', () => {
  const [deferred, eager] = [undefined, '0'].map((STRIDEWISE_DEFER) =>
    runScenario<Record<string, string>>(join(__dirname, 'scenarios/random-programs.mjs'), {
      args: ['1', `${ROUNDS}`],
      env: { STRIDEWISE_DEFER },
    }),
  );
  expect(new Set(Object.values(eager)).size).toBe(ROUNDS);
  expect(deferred).toEqual(eager);
}, 600_000);
