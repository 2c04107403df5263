// A gather's rule is a scatter that adds, and a scatter's is a gather.

import { dtypes } from '../../core/dtype.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import { padShape, range, type Shape } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { where } from '../../ops/elementwise/where.js';
import { rampView } from '../../primitives/creation/ranges.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import { GATHER, GATHER_IN_LANES } from '../../primitives/indexing/gather.js';
import { maskPositions } from '../../primitives/indexing/mask.js';
import { onAllAxes, onMaskedAxes } from '../../primitives/indexing/picks.js';
import { type Combine, SCATTER, SCATTER_IN_LANES } from '../../primitives/indexing/scatter.js';
import type { Apply } from '../../primitives/support/primitive.js';
import {
  applied,
  type Backward,
  CONSTANT,
  conjugated,
  forEach,
  type Rule,
  type Rules,
  rule,
  type Share,
  type Shares,
  ZERO,
} from '../rule.js';
import { addAt, type Scatter } from './add-at.js';
import { onlyWhere } from './elementwise.js';

function gatherRule<A>(scatter: Scatter<A>): Rule {
  return rule<A>('others', ({ g, inputs, attributes: picks }) => {
    const indices = inputs.slice(1);
    const addTo = (total: NDArray): void => {
      addAt(scatter, picks, total, indices, g);
    };
    return [{ addTo }, ...indices.map(() => ZERO)];
  });
}

/** The elements that one scatter picks. */
interface Picked {
  read(x: NDArray): NDArray;
  write(x: NDArray, updates: NDArray, combine: Combine): NDArray;
}

const zerosLike = (shape: Shape, like: NDArray): NDArray =>
  wrap(zerosView(shape, viewOf(like).dtype));

/** Of several updates to one element, only the last is in the result. */
function pullUpdate({ read, write }: Picked, g: NDArray): (() => Share)[] {
  const ofUpdates = (): NDArray => {
    const picked = read(g);
    const turns = wrap(rampView(picked.size, 0, 1, dtypes.int64)).reshape(picked.shape);
    const last = write(zerosLike(g.shape, turns), turns, 'update');
    return onlyWhere(read(last).equal(turns), picked);
  };
  return [() => write(g, zerosLike([], g), 'update'), ofUpdates];
}

/** All that equal the result share its cotangent equally. */
function pullExtreme(
  { read, write }: Picked,
  g: NDArray,
  x: NDArray,
  updates: NDArray,
  y: NDArray,
): (() => Share)[] {
  const [isKept, isTaken] = [x.equal(y), read(y).equal(updates.astype(y.dtype))];
  const each = g.divide(write(isKept.astype(g.dtype), isTaken.astype(g.dtype), 'add'));
  return [() => onlyWhere(isKept, each), () => onlyWhere(isTaken, read(each))];
}

/** A factor's slope is the product of the others, which cannot be had by dividing if it is 0. */
function pullProduct(
  { read, write }: Picked,
  g: NDArray,
  x: NDArray,
  updates: NDArray,
): (() => Share)[] {
  const ofUpdates = (): NDArray => {
    const isZero = updates.equal(0);
    const divisors = where(isZero, 1, updates);
    const zeros = read(write(zerosLike(g.shape, g), isZero.astype(g.dtype), 'add'));
    const others = read(write(x, divisors, 'multiply')).divide(divisors);
    // One other zero is multiplied in, so that the second derivative is right too.
    const lone = read(write(zerosLike(g.shape, g), onlyWhere(isZero, updates), 'add')).subtract(
      onlyWhere(isZero, updates),
    );
    const otherZeros = zeros.subtract(isZero.astype(g.dtype));
    const slope = where(
      otherZeros.equal(0),
      others,
      onlyWhere(otherZeros.equal(1), others.multiply(lone)),
    );
    return read(g).multiply(conjugated(slope));
  };
  return [() => write(g, conjugated(updates), 'multiply'), ofUpdates];
}

function scatterRule<A>(gather: Apply<A>, scatter: Scatter<A>): Rule {
  type Attributes = { picks: A; combine: Combine };
  const pull = ({
    g,
    inputs,
    results: [y],
    attributes: { picks, combine },
  }: Backward<Attributes>): Shares => {
    const indices = inputs.slice(1, -1);
    const [x, updates] = [inputs[0], inputs[inputs.length - 1]];
    const picked: Picked = {
      read: (array) => applied(gather, [array, ...indices], picks),
      write: (array, values, how) =>
        applied(scatter, [array, ...indices, values], { picks, combine: how }),
    };
    const [ofArray, ofUpdates] = {
      update: () => pullUpdate(picked, g),
      add: () => [g, () => picked.read(g)],
      multiply: () => pullProduct(picked, g, x, updates),
      min: () => pullExtreme(picked, g, x, updates, y),
      max: () => pullExtreme(picked, g, x, updates, y),
    }[combine]();
    return [ofArray, ...indices.map(() => ZERO), ofUpdates];
  };
  return rule<Attributes>(({ inputs, attributes: { combine } }) => {
    const isLinear = combine === 'update' || combine === 'add';
    return isLinear ? range(inputs.length).slice(1, -1) : 'all';
  }, pull);
}

const putMask = rule<{ axis: number; place: number }>(
  [1],
  ({ g, inputs: [, mask], types, attributes, again }) => {
    const { axis, place } = attributes;
    const ofValues = (): NDArray => {
      const rank = g.ndim - mask.ndim + 1;
      if ((types[2].shape.at(place - rank) ?? 1) !== 1) {
        const positions = wrap(maskPositions(viewOf(mask), types[2].shape.at(place - rank)));
        return applied(GATHER, [g, positions], onMaskedAxes(mask.ndim, axis, place));
      }
      // This way needs no count of the mask, so it can be compiled.
      const flags = mask.reshape([...mask.shape, ...padShape([], g.ndim - axis - mask.ndim)]);
      return onlyWhere(flags, g)
        .sum({ axis: range(mask.ndim).map((each) => axis + each) })
        .expandDims(place);
    };
    return [() => again([g, mask, zerosLike([], g)]), ZERO, ofValues];
  },
);

export const INDEXING: Rules = {
  gather: gatherRule(SCATTER),
  gatherInLanes: gatherRule(SCATTER_IN_LANES),
  scatter: scatterRule(GATHER, SCATTER),
  scatterInLanes: scatterRule(GATHER_IN_LANES, SCATTER_IN_LANES),
  putMask,
  compress: rule<{ count: number }>([0], ({ g, inputs: [mask], types, attributes: { count } }) => {
    const positions = wrap(maskPositions(viewOf(mask), count));
    const addTo = (total: NDArray): void => {
      addAt(SCATTER, onAllAxes(types[2].shape.length), total, [positions], g);
    };
    return [ZERO, ZERO, { addTo }];
  }),
  ...forEach('getElement setElement copyElement', 'it is differentiated as a view and a copy'),
  ...forEach('resolveIndices unravelPositions countMask', CONSTANT),
};
