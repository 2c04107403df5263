// The fixtures, which spectra.test.ts replays, are too short for a search to pass whole blocks.

import * as nd from 'stridewise';
import { onEachTeam, randomInts } from '../support';

const numbers = (x: nd.NDArray) => x.astype('float64').toArray({ ndim: 1 });

function baseOf(x: Float64Array, peak: number, step: number, reach: number): number {
  let base = peak;
  for (let at = peak; Math.abs(at - peak) <= reach && x[at] <= x[peak]; at += step) {
    if (x[at] < x[base]) base = at;
  }
  return base;
}

function crossingOf(x: Float64Array, peak: number, base: number, level: number): number {
  const step = Math.sign(base - peak);
  let at = peak;
  while (at !== base && x[at] > level) at += step;
  return x[at] < level ? at - (step * (level - x[at])) / (x[at - step] - x[at]) : at;
}

test.each([
  [255, Infinity],
  [257, Infinity],
  [9000, Infinity],
  [9000, 300],
])('bases and widths in a walk of %i steps, within %d, match a plain search', (size, reach) => {
  const steps = randomInts(size, 5, size).map((step) => step - 2);
  const x = Float64Array.from(numbers(nd.cumsum(steps)));
  x[size - 200] = Number.NaN;
  const found = nd.signal.findPeaks(x, { width: 0, wlen: 2 * reach + 1, relHeight: 0.75 });
  const [peaks, levels] = [numbers(found.peaks), numbers(found.widthHeights)];
  expect(peaks.length).toBeGreaterThan(size / 10);
  for (const [step, bases, crossings] of [
    [-1, found.leftBases, found.leftIps],
    [1, found.rightBases, found.rightIps],
  ] as const) {
    const expected = peaks.map((peak) => baseOf(x, peak, step, reach));
    expect(numbers(bases)).toEqual(expected);
    expect(numbers(crossings)).toEqual(
      peaks.map((peak, at) => crossingOf(x, peak, expected[at], levels[at])),
    );
  }
});

test('equal peaks, from each of which a plain search would cross the signal, are quick', () => {
  const x = nd.arange(400_001).remainder(2);
  const { widths, prominences } = nd.signal.findPeaks(x, { width: 0 });
  expect([widths.size, widths.ptp().item(), prominences.min().item()]).toEqual([200_000, 0, 1]);
});

test('a flat top that threads share counts once', () => {
  const x = nd.pad(nd.ones(300_001), 1);
  const found = onEachTeam(() => nd.signal.findPeaks(x).peaks.toArray());
  expect(found).toEqual([[150_001n], [150_001n], [150_001n]]);
});

test('transforms that need fixed shapes refuse it', () => {
  const peaksOf = (x: nd.NDArray) => nd.signal.findPeaks(x).peaks;
  const refusal = expect.objectContaining({ code: 'ERR_ND_TRACE' });
  expect(() => nd.compile(peaksOf)(nd.ones(5))).toThrow(refusal);
  expect(() => nd.vmap(peaksOf)(nd.ones([2, 5]))).toThrow(refusal);
});

test.each([2, 5])('a flat limit lies along the axis, in each of %i signals', (count) => {
  const x = nd.array([[0], [1], [0], [1], [0]]).broadcastTo([5, count]);
  const { peaks } = nd.signal.findPeaks(x, { axis: 0, height: nd.array([0, 2, 0, 0, 0]) });
  expect(numbers(peaks)).toEqual(new Array(count).fill(3));
});
