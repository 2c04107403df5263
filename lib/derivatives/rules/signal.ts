// Fourier transforms, convolutions and segments, which are linear, so that each one's rule is another of
// its kind. The power of segments is differentiated through them.

import { type NDArray, viewOf } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { zeros } from '../../ops/creation/filled.js';
import { arange } from '../../ops/creation/ranges.js';
import { where } from '../../ops/elementwise/where.js';
import { concatenate } from '../../ops/shape/join.js';
import { sliceAlong } from '../../ops/support/slice-along.js';
import type { FftAttributes, FftPass } from '../../primitives/fft/transform.js';
import type { ConvolveAttributes } from '../../primitives/signal/convolve.js';
import type { SpectralAttributes } from '../../primitives/signal/mean-power.js';
import { OVERLAP_ADD, SEGMENTS } from '../../primitives/signal/segments.js';
import { segmentPowers } from '../../signal/spectra/segment-spectra.js';
import {
  applied,
  type Backward,
  CONSTANT,
  conjugated,
  forEach,
  type Rules,
  rule,
  type Shares,
} from '../rule.js';

const OPPOSITE_SIDES = { complex: 'complex', fromReal: 'toReal', toReal: 'fromReal' } as const;

/** Puts `lead` zeros before the elements, and then cuts or pads the end to fit `size`. */
function resized(x: NDArray, axis: number, size: number, lead = 0): NDArray {
  const rest = size - lead - x.shape[axis];
  if (lead === 0 && rest <= 0) return sliceAlong(x, axis, 0, size);
  const blank = (count: number): NDArray => zeros(x.shape.with(axis, count), { dtype: x.dtype });
  return concatenate([blank(lead), x, blank(rest)], axis);
}

/** Scales the frequencies that stand for their negatives too. */
function scalePaired(spectrum: NDArray, { axis, length }: FftPass, factor: number): NDArray {
  const frequencies = arange(spectrum.shape[axis]);
  const isPaired = frequencies.greater(0).logicalAnd(frequencies.less(length / 2));
  const factors = where(isPaired, factor, 1).astype('float32');
  return spectrum.multiply(
    factors.reshape(spectrum.shape.map((size, at) => (at === axis ? size : 1))),
  );
}

function pullFft({
  g,
  types,
  attributes: { passes, isInverse },
  again,
}: Backward<FftAttributes>): Shares {
  const shape = [...types[0].shape];
  const sizesBefore = passes.map(({ axis, length, sides }) => {
    const size = shape[axis];
    shape[axis] = sides === 'fromReal' ? Math.floor(length / 2) + 1 : length;
    return size;
  });
  const undo = (after: NDArray, pass: FftPass, at: number): NDArray => {
    const source = pass.sides === 'fromReal' ? scalePaired(after, pass, 0.5) : after;
    const opposite = { ...pass, sides: OPPOSITE_SIDES[pass.sides] };
    const before = again([source], { passes: [opposite], isInverse: !isInverse });
    const scaled = pass.sides === 'toReal' ? scalePaired(before, pass, 2) : before;
    return resized(scaled, pass.axis, sizesBefore[at]);
  };
  return [passes.reduceRight(undo, g)];
}

function pullConvolution({
  g,
  inputs: [a, v],
  types,
  attributes,
  again,
}: Backward<ConvolveAttributes>): Shares {
  const { start, conjugates } = attributes;
  const correlated = (
    other: NDArray,
    [size]: readonly number[],
    conjugatesOther: boolean,
  ): NDArray => {
    // Elements that reach none of the kept results lie outside the overlaps.
    const first = other.size - 1 - start;
    const lead = Math.max(-first, 0);
    const length = Math.min(first + size, g.size + other.size - 1) - first - lead;
    const sums = again([g, other.flip()], {
      start: first + lead,
      length,
      conjugates: conjugatesOther,
    });
    return resized(sums, 0, size, lead);
  };
  const ofTaps = (): NDArray => correlated(a, types[1].shape, true);
  return [
    () => correlated(v, types[0].shape, !conjugates),
    conjugates ? () => conjugated(ofTaps()) : ofTaps,
  ];
}

export const SIGNAL: Rules = {
  fft: rule('nothing', pullFft),
  convolve: rule('others', pullConvolution),
  segments: rule<{ step: number }>('nothing', ({ g, types: [{ shape }], attributes: { step } }) => [
    applied(OVERLAP_ADD, [g], { step, length: shape[shape.length - 1] }),
  ]),
  overlapAdd: rule<{ step: number }>(
    'nothing',
    ({ g, types: [{ shape }], attributes: { step } }) => [
      wrap(SEGMENTS(viewOf(g), { step, size: shape[shape.length - 1] })),
    ],
  ),
  meanPower: rule<SpectralAttributes>('inputs', ({ through, attributes }) =>
    through((signals, taper) => segmentPowers(signals, taper, attributes).mean(-2)),
  ),
  ...forEach('cosineWindow triangularWindow', CONSTANT),
  ...forEach('markPlateaus spanPlateaus thinPeaks peakBases peakCrossings', CONSTANT),
};
