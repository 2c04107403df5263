import type { DTypeOf } from '../../../types/promotion.js';
import { requireReal } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { isScalar } from '../../core/scalar.js';
import { broadcastsTo, range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { closeScope, isPlainObject, openScope, snapshot, wrap } from '../../memory/scope.js';
import { selectBasic } from '../../primitives/indexing/basic-index.js';
import { countTensors, tensorAlong } from '../../primitives/shape/along-dimension.js';
import { PAD } from '../../primitives/shape/pad.js';
import { broadcasted } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxes, toChoice, toCount } from '../support/arguments.js';
import { callNow } from '../support/callbacks.js';
import { toView } from '../support/convert.js';
import { readAt } from '../support/read.js';
import { linearRamp, oddReflection, padWith, statistic } from './pad-borders.js';

/** Each mode, and the option that only it and its like take. */
const OPTION_OF = {
  constant: 'constantValues',
  edge: undefined,
  empty: undefined,
  linearRamp: 'endValues',
  maximum: 'statLength',
  mean: 'statLength',
  median: 'statLength',
  minimum: 'statLength',
  reflect: 'reflectType',
  symmetric: 'reflectType',
  wrap: undefined,
} as const;
type Mode = keyof typeof OPTION_OF;

const MODES = Object.keys(OPTION_OF) as Mode[];
const OPTIONS_OF_MODES = ['constantValues', 'endValues', 'reflectType', 'statLength'] as const;
const OPTIONS = ['mode', ...OPTIONS_OF_MODES] as const;

/** Fills, in place, the borders of one lane along `axis`. They hold zeros at first. */
export type PadFunction = (
  lane: NDArray,
  widths: [before: number, after: number],
  axis: number,
) => void;

export interface PadOptions {
  /**
   * What fills the borders: `constantValues`, the edge element, a ramp from it to `endValues`, a
   * statistic of each lane, a mirror image, or the other end. `'reflect'` mirrors about the edge
   * element, and `'symmetric'` repeats it. `'empty'` gives zeros. A function is called with each
   * padded lane, its two widths and the axis, and writes the borders itself.
   * @default 'constant'
   */
  mode?: Mode | PadFunction;
  /** For `'constant'`: one value, `[before, after]`, or such a pair for each axis. @default 0 */
  constantValues?: ArrayLike;
  /** For `'linearRamp'`: the outermost values, in the forms of `constantValues`. @default 0 */
  endValues?: ArrayLike;
  /**
   * For `'reflect'` and `'symmetric'`. `'odd'` subtracts the mirror image from twice the edge
   * element, which continues a slope.
   * @default 'even'
   */
  reflectType?: 'even' | 'odd';
  /**
   * For a statistic: how many elements at each end it is of, in the forms of `constantValues`.
   * @default The whole lane
   */
  statLength?: ArrayLike | null;
}

/** One value, a pair or a pair for each axis, as the last of these. */
function asPairs(view: View, rank: number, what: string): View {
  if (!broadcastsTo(view.shape, [rank, 2])) {
    const forms = `one value, a pair or ${rank} pairs`;
    fail('ERR_ND_SHAPE', `${what} must be ${forms}, got shape ${showShape(view.shape)}`);
  }
  return broadcasted(view, [rank, 2]);
}

/** The counts before and after each axis in turn. */
function toCounts(value: unknown, rank: number, what: string): number[] {
  if (typeof value === 'number' && rank > 0) return new Array(2 * rank).fill(toCount(value, what));
  const pairs = asPairs(toView(value), rank, what);
  return range(2 * rank).map((at) => toCount(readAt(pairs, pairs.skipTo(at)), what));
}

function toWidths(padWidth: unknown, rank: number): number[] {
  if (!isPlainObject(padWidth) || isScalar(padWidth)) return toCounts(padWidth, rank, 'padWidth');
  const entries = Object.entries(snapshot(padWidth));
  const keys = entries.map(([key]) =>
    /^-?\d+$/.test(key)
      ? Number(key)
      : fail('ERR_ND_ARGUMENT', `the keys of padWidth must be axes, got ${show(key)}`),
  );
  const widths: number[] = new Array(2 * rank).fill(0);
  toAxes(keys, rank, 'padWidth').forEach((axis, at) => {
    widths.splice(2 * axis, 2, ...toCounts(entries[at][1], 1, 'padWidth'));
  });
  return widths;
}

function padWithConstants(source: View, widths: number[], values: unknown): View {
  const constants = asPairs(toView(values ?? 0, source.dtype), source.rank, 'constantValues');
  return PAD([source, constants], { widths, mode: 'constant' });
}

function padWithFunction(source: View, widths: number[], fill: PadFunction): View {
  const result = padWithConstants(source, widths, 0);
  for (let axis = 0; axis < result.rank && result.size > 0; axis++) {
    const count = countTensors(result, [axis]);
    for (let index = 0; index < count; index++) {
      const mark = openScope();
      try {
        const lane = wrap(tensorAlong(result, [axis], index));
        callNow(() => fill(lane, [widths[2 * axis], widths[2 * axis + 1]], axis));
      } finally {
        closeScope(mark, undefined);
      }
    }
  }
  return result;
}

/** For the modes that read the array. */
function extend(
  source: View,
  widths: number[],
  mode: Exclude<Mode, 'constant' | 'empty'>,
  { endValues = 0, reflectType, statLength = null }: PadOptions,
): View {
  const { shape, rank, dtype } = source;
  const stretched = shape.findIndex(
    (size, axis) => size === 0 && widths[2 * axis] + widths[2 * axis + 1] > 0,
  );
  if (stretched >= 0)
    fail('ERR_ND_SHAPE', `mode '${mode}' cannot extend the empty axis ${stretched}`);
  switch (mode) {
    case 'edge':
    case 'wrap':
    case 'reflect':
    case 'symmetric':
      if (reflectType !== 'odd') return PAD([source], { widths, mode });
      if (dtype.kind === 'bool') fail('ERR_ND_DTYPE', "reflectType 'odd' is not defined for bool");
      return padWith(source, widths, oddReflection(mode === 'symmetric'));
    case 'linearRamp': {
      const ends = asPairs(toView(endValues), rank, 'endValues');
      if (dtype.kind !== 'complex') requireReal(ends.dtype, 'endValues');
      const endOf = (index: number): View => selectBasic(ends, [index >> 1, index % 2]);
      return padWith(source, widths, linearRamp(endOf));
    }
    default: {
      if (mode === 'median') requireReal(dtype);
      const lengths =
        statLength === null ? widths.map(() => Infinity) : toCounts(statLength, rank, 'statLength');
      if (lengths.includes(0)) fail('ERR_ND_VALUE', 'statLength must be at least 1, got 0');
      return padWith(source, widths, statistic(mode, lengths));
    }
  }
}

/**
 * A copy with borders. `padWidth` is one width, `[before, after]`, such a pair for each axis, or an
 * object that gives a width or a pair for only some axes.
 * @example nd.pad([1, 2, 3], [1, 2]) // => [0, 1, 2, 3, 0, 0]
 * nd.pad([1, 2, 3], 2, { mode: 'reflect' }) // => [3, 2, 1, 2, 3, 2, 1]
 * nd.pad([[1, 3], [5, 7]], { 1: [0, 1] }, { mode: 'mean' }) // => [[1, 3, 2], [5, 7, 6]]
 */
export const pad = op(
  'pad',
  <X extends ArrayLike>(
    x: X,
    padWidth: ArrayLike | Record<string, ArrayLike>,
    options?: PadOptions,
  ): NDArray<DTypeOf<X>> => {
    const given = readOptions(options, OPTIONS);
    const mode =
      typeof given.mode === 'function'
        ? given.mode
        : toChoice(given.mode, 'mode', MODES, 'constant');
    toChoice(given.reflectType, 'reflectType', ['even', 'odd'], 'even');
    const taken = typeof mode === 'string' ? OPTION_OF[mode] : undefined;
    for (const key of OPTIONS_OF_MODES) {
      if (key !== taken && given[key] !== undefined) {
        fail('ERR_ND_ARGUMENT', `mode ${show(mode)} takes no ${key}`);
      }
    }
    const source = toView(x);
    const widths = toWidths(padWidth, source.rank);
    if (typeof mode === 'function') return wrap(padWithFunction(source, widths, mode));
    if (mode !== 'constant' && mode !== 'empty') return wrap(extend(source, widths, mode, given));
    return wrap(padWithConstants(source, widths, given.constantValues));
  },
);
