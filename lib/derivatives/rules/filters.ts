// Recursive filters and resampling. A filter's transpose is the same filter, run backwards in time.

import { type NDArray, viewOf } from '../../core/ndarray.js';
import { promote, realOf } from '../../core/promotion.js';
import { wrap } from '../../memory/scope.js';
import { ones, zeros } from '../../ops/creation/filled.js';
import { concatenate, stack } from '../../ops/shape/join.js';
import { moveaxis } from '../../ops/shape/reorder.js';
import { correlate } from '../../ops/signal/convolve.js';
import { sliceAlong } from '../../ops/support/slice-along.js';
import { FILTER_CASCADE } from '../../primitives/signal/cascade.js';
import { POLYPHASE, type PolyphaseAttributes } from '../../primitives/signal/polyphase.js';
import { applied, type Backward, CONSTANT, type Rules, rule, type Shares } from '../rule.js';

const reversed = (x: NDArray, axis: number): NDArray => x.flip({ axis });

function cascaded(inputs: readonly NDArray[], axis: number): NDArray {
  return wrap(FILTER_CASCADE(inputs.map(viewOf), { axis })[0]);
}

/** `length` results from `offset` on, of the convolution with `taps` of `x` at `up` times its rate. */
function convolved(
  x: NDArray,
  taps: NDArray,
  axis: number,
  [offset, length]: readonly [number, number],
  up = 1,
): NDArray {
  return applied(POLYPHASE, [x, taps], { axis, up, down: 1, offset, length });
}

/** A stretch of `x` with `up - 1` zeros after each sample, and zeros beyond its ends. */
function spread(x: NDArray, axis: number, stretch: readonly [number, number], up = 1): NDArray {
  return convolved(x, ones(1, { dtype: realOf(viewOf(x).dtype).name }), axis, stretch, up);
}

/** For each lag `j` that fits, the real part of the sum of `long[t + j] * conj(short[t])`. */
function laggedProducts(long: NDArray, short: NDArray, axis: number): NDArray {
  const lags = long.shape[axis] - short.shape[axis] + 1;
  if (short.size === 0) return zeros(lags);
  // With zeros between the channels, one correlation sums over them all.
  const padded = spread(short.astype(long.dtype), axis, [0, long.shape[axis]]);
  const [first, second] = [long, padded].map((x) => moveaxis(x, axis, -1).reshape([long.size]));
  return correlate(first, sliceAlong(second, 0, 0, long.size - lags + 1)).real();
}

/** The signal before each stage, and after the last. */
function signalsBetween([x, coefficients, ...states]: readonly NDArray[], axis: number): NDArray[] {
  const signals = [x];
  for (let stage = 0; stage < coefficients.shape[0]; stage++) {
    const own = [coefficients, ...states].map((each) => sliceAlong(each, 0, stage, 1));
    signals.push(cascaded([signals[stage], ...own], axis));
  }
  return signals;
}

/**
 * A stage solves `a * y = b * x + zi` for `y`, with `*` as convolution, and its final state is what
 * is left of that equation at the `order` times after the end. Every share follows from the
 * cotangent of the equation's right side, at all of those times.
 */
function pullCascade({
  cotangents: [ofSignal, ofState],
  inputs,
  types: [signal, { shape, dtype: real }],
  wanted,
  attributes: { axis },
}: Backward<{ axis: number }>): Shares {
  const coefficients = inputs[1];
  const [length, order] = [signal.shape[axis], shape[2] - 1];
  const dtype = promote(signal.dtype, real).name;
  let backwards = reversed(ofSignal ?? zeros(signal.shape, { dtype }), axis);
  if (ofState === undefined && !wanted[1] && !wanted[2]) {
    return [reversed(cascaded([backwards, coefficients], axis), axis)];
  }

  const signals = wanted[1] ? signalsBetween(inputs, axis) : [];
  const impulse = spread(ones(1, { dtype: real.name }), 0, [0, order + 1]);
  const ofCoefficients: NDArray[] = [];
  const ofDelays: NDArray[] = [];
  for (let stage = shape[0] - 1; stage >= 0; stage--) {
    const [b, a] = [coefficients.get(stage, 0), coefficients.get(stage, 1)];
    // Dividing by `a` turns this lead-in back into the final state's cotangent.
    const lead = ofState
      ? convolved(reversed(ofState.get(stage), axis), a, axis, [0, order])
      : zeros(signal.shape.with(axis, order), { dtype });
    const poles = stack([impulse, a]).reshape([1, 2, order + 1]);
    const divided = cascaded([concatenate([lead, backwards], axis), poles], axis);
    const ofSide = reversed(divided, axis);
    backwards = convolved(divided, b, axis, [order, length]);
    ofDelays.unshift(sliceAlong(ofSide, axis, 0, order));
    if (!wanted[1]) continue;
    const [ofB, ofA] = [stage, stage + 1].map((at) => laggedProducts(ofSide, signals[at], axis));
    ofCoefficients.unshift(stack([ofB, ofA.negative()]));
  }
  return [reversed(backwards, axis), () => stack(ofCoefficients), () => stack(ofDelays)];
}

function pullPolyphase({
  g,
  inputs: [x, taps],
  types,
  attributes: { axis, up, down, offset, length },
  again,
}: Backward<PolyphaseAttributes>): Shares {
  const last = types[1].shape[0] - 1;
  const opposite = { up: down, down: up, offset: last - offset, length: types[0].shape[axis] };
  const ofTaps = (): NDArray => {
    const span = Math.max((length - 1) * down + 1, 0);
    const samples = spread(x.astype(g.dtype), axis, [offset - last, span + last], up);
    return laggedProducts(samples, spread(g, axis, [0, span], down), axis).flip();
  };
  return [
    () => again([g, taps.flip()], opposite),
    ofTaps,
    () => spread(g, axis, [0, types[2].shape[axis]]),
  ];
}

export const FILTERS: Rules = {
  filterCascade: rule('inputs', pullCascade),
  polyphase: rule('others', pullPolyphase),
  checkDenominators: CONSTANT,
};
