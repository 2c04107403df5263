// The work of a soak. Each task checks its own result, against a value known without the library.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import * as nd from 'stridewise';

/** From 1 to about `most`, with every order of magnitude as likely. */
const sizeUpTo = (dice, most) => Math.ceil(most ** (dice.below(1000) / 1000));

/** Each gives an array of one element, and what that must be. */
const COMPUTATIONS = [
  function chain(dice) {
    const [n, k] = [sizeUpTo(dice, 1e6), dice.below(100)];
    return [nd.arange(n, { dtype: 'float64' }), (x) => x.multiply(2).add(k).sum(), n * (n - 1 + k)];
  },
  function sort(dice) {
    const n = sizeUpTo(dice, 2e5);
    const [shift, at] = [dice.below(n), dice.below(n)];
    return [nd.arange(n, { dtype: 'int32' }), (x) => x.roll(shift).sort().get(at), at];
  },
  function product(dice) {
    const n = sizeUpTo(dice, 250);
    return [nd.full([n, n], 3, { dtype: 'float32' }), (x) => nd.matmul(x, x.T).min(), 9 * n];
  },
  function solve(dice) {
    const n = sizeUpTo(dice, 150);
    return [
      nd.eye(n).add(1),
      (x) =>
        nd.linalg
          .solve(x, nd.full([n], n + 1))
          .sum()
          .round(),
      n,
    ];
  },
  function transform(dice) {
    const n = sizeUpTo(dice, 5e4);
    return [nd.full([n], 2), (x) => nd.fft.fft(x).abs().sum().round(), 2 * n];
  },
  function filter(dice) {
    const [channels, n] = [sizeUpTo(dice, 20), sizeUpTo(dice, 2e4)];
    const runningSum = [[1, 0, 0, 1, -1, 0]];
    return [nd.ones([channels, n]), (x) => nd.signal.sosfilt(runningSum, x).max(), n];
  },
  function spectrum(dice) {
    const options = { window: 'boxcar', detrend: false, scaling: 'spectrum' };
    const x = nd.full([sizeUpTo(dice, 1e5)], 3);
    return [x, (x) => nd.signal.welch(x, options).power.sum().round(), 9];
  },
  function exposed(dice) {
    const n = sizeUpTo(dice, 1e6);
    return [nd.asarray(new Uint8Array(n).fill(5)), (x) => x.add(x.max()).sum(), 10 * n];
  },
];

const pickComputation = (dice) => dice.pick(COMPUTATIONS)(dice);

/** Half of all arrays are disposed, and half are left to the collector. */
function check(dice, result, expected, input) {
  assert.equal(result.toNumber(), expected);
  if (dice.oneIn(2)) for (const x of [result, input]) x.dispose();
}

/** It meets more signatures than it can cache. */
const sumOfOdds = nd.compile((x) => x.multiply(2).add(1).sum());

const endless = () =>
  nd
    .broadcastTo(nd.arange(1024), [2 ** 27, 1024])
    .exp()
    .log()
    .sum();

export const TASKS = {
  eager(dice) {
    const [x, compute, expected] = pickComputation(dice);
    check(dice, dice.oneIn(2) ? nd.scope(() => compute(x)) : compute(x), expected, x);
  },
  compiled(dice) {
    const [x, compute, expected] = pickComputation(dice);
    const compiled = nd.compile(compute);
    assert.equal(compiled(x).toNumber(), expected);
    check(dice, compiled(x), expected, x);
  },
  async cached(dice) {
    const n = 1 + 500 * dice.below(40);
    const x = nd.arange(n, { dtype: 'float64' });
    check(dice, dice.oneIn(2) ? sumOfOdds(x) : await sumOfOdds.async(x), n * n, x);
  },
  async offloaded(dice) {
    const jobs = Array.from({ length: 1 + dice.below(4) }, async () => {
      const [x, compute, expected] = pickComputation(dice);
      const job = nd.offload(() => compute(x));
      // The job must not see this.
      if (dice.oneIn(2)) x.fill(0);
      check(dice, await job, expected, x);
    });
    await Promise.all(jobs);
  },
  async aborted(dice) {
    const controller = new AbortController();
    const reason = new Error('aborted');
    const [x, compute, expected] = pickComputation(dice);
    const { signal } = controller;
    const outcomes = Promise.allSettled([
      nd.offload(() => compute(x), { signal }),
      nd.offload(endless, { signal }),
    ]);
    if (dice.oneIn(2)) await sleep(dice.below(3));
    controller.abort(reason);
    const [racing, stopped] = await outcomes;
    assert.equal(stopped.reason, reason);
    if (racing.status === 'fulfilled') check(dice, racing.value, expected, x);
    else assert.equal(racing.reason, reason);
  },
  async failed(dice) {
    const x = nd.ones(sizeUpTo(dice, 1e5));
    const outOfRange = () => x.add(1).take(nd.array([x.size]));
    assert.throws(outOfRange, { code: 'ERR_ND_INDEX' });
    await assert.rejects(nd.offload(outOfRange), { code: 'ERR_ND_INDEX' });
  },
};
