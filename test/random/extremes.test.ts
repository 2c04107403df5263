// No parameter and no place in the stream may keep a sampler from ending.

import * as nd from 'stridewise';
import { callMethod } from '../support';

const EXTREMES = [0, 5e-324, 1e-300, 1e-17, 0.5, 1 - 2 ** -53, 1, 1 + 2 ** -52, 1024.9, 1e9 - 1];
EXTREMES.push(1e19, Number.MAX_VALUE, Infinity, Number.NaN);

function combinations(count: number): number[][] {
  if (count === 0) return [[]];
  return combinations(count - 1).flatMap((rest) => EXTREMES.map((value) => [value, ...rest]));
}

const named = (count: number, names: string) =>
  names.split(' ').map((name) => [name, count] as const);

test.each([
  ...named(1, 'standardGamma chisquare standardT geometric logseries zipf'),
  ...named(2, 'noncentralChisquare f vonmises negativeBinomial wald'),
  ...named(3, 'hypergeometric'),
])('%s ends, with no negative count or size', (method, count) => {
  const rng = nd.random.defaultRng(1);
  const least = method === 'vonmises' || method === 'standardT' ? -Infinity : 0;
  const faults = combinations(count).filter((parameters) => {
    try {
      return callMethod(rng, method, ...parameters, 50)
        .less(least)
        .any()
        .item();
    } catch (error) {
      return (error as { code?: string }).code !== 'ERR_ND_VALUE';
    }
  });
  expect(faults).toEqual([]);
});

/** With a state of 0, the next state is the increment, and the next word the xor of its halves. */
function aboutToGive(word: bigint): nd.random.Generator {
  const rng = nd.random.defaultRng(0);
  const high = ~word & 1n;
  rng.state = { ...rng.state, state: '0', inc: `${(high << 64n) | (word ^ high)}` };
  return rng;
}

test('the largest uniform draw ends the search of geometric', () => {
  const largest = () => aboutToGive(2n ** 64n - 1n);
  expect(largest().random().item()).toBe(1 - 2 ** -53);
  for (let p = 0.34; p < 0.99; p += 0.01) {
    const exact = (-53 * Math.LN2) / Math.log1p(-p);
    expect(Math.abs(Number(largest().geometric(p).item()) - exact)).toBeLessThan(6);
  }
});

test.each(['laplace', 'logistic', 'gumbel'] as const)('%s passes over a draw of 0', (method) => {
  const twin = aboutToGive(0n);
  expect(twin.random().item()).toBe(0);
  expect(aboutToGive(0n)[method](0, 1).item()).toBe(twin[method](0, 1).item());
});
