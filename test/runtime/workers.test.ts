import { join } from 'node:path';
import { runScenario } from '../support/child';

test.each([
  ['return', 'finish'],
  ['exit', 'call process.exit'],
  ['throw', 'throw'],
  ['terminate', 'are terminated while computing'],
  ['abandon', 'are still computing when the process ends'],
])('%s: workers compute side by side and %s, and the main thread goes on', (ending) => {
  const results = runScenario(join(__dirname, 'scenarios', 'workers.mjs'), { args: [ending] });
  expect(results).toEqual(new Array(8).fill(true));
});
