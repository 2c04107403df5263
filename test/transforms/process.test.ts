// ENDING_ROUNDS=20 repeats each ending 20 times.

import { join } from 'node:path';
import { runScenario } from '../support/child';
import { testOnLinux } from '../support/platform';

const ROUNDS = Number(process.env.ENDING_ROUNDS ?? 1);

const scenario = (name: string): string => join(__dirname, 'scenarios', `${name}.mjs`);

test.each(
  [
    ['exit', '0'],
    ['exit', '3'],
    ['exit', '30'],
    ['terminate'],
    ['exit in worker'],
    ['throw in worker'],
    ['exit over workers'],
    ['abandon'],
  ].map((args) => [args]),
)('jobs end cleanly on %j', (args) => {
  for (let round = 0; round < ROUNDS; round++) {
    expect(runScenario(scenario('endings'), { args })).toBe(3);
  }
});

test('a pending job keeps the process alive, and idle threads do not', () => {
  expect(runScenario(scenario('pending'))).toBe(2 ** 26);
});

testOnLinux("jobs keep to the thread budget, and leave libuv's pool free", () => {
  const output = runScenario(scenario('busy'), { args: ['1'], env: { UV_THREADPOOL_SIZE: '1' } });
  expect(output).toEqual({ isPoolFree: true, started: 1 });
});
