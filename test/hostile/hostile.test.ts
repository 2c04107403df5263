import { join } from 'node:path';
import { runScenario } from '../support/child';

test('hostile calls of every export give only results and coded errors', () => {
  const args = ['--calls', '3000', '--patience', '600'];
  const report = runScenario<Record<string, number>>(join(__dirname, 'run.mjs'), { args });
  expect(report).toMatchObject({ calls: 3000, faults: 0, neverSucceeded: [] });
  expect(report.targets).toBeGreaterThan(600);
  expect(report.results).toBeGreaterThan(1000);
});

test('the fuzzer notices each kind of fault', () => {
  expect(runScenario(join(__dirname, 'planted.mjs'))).toEqual([
    'none',
    'an error with no code',
    'it failed, and changed an array',
    'it failed, and changed an array',
    'its result shows stale memory',
    "it disposed an array that the caller's code made",
  ]);
});
