import type { DType } from '../../types/dtype.js';
import { type DTypeInfo, dtypes, isInexact, requireReal, toOptionalDType } from '../core/dtype.js';
import { fail, show, showShape } from '../core/errors.js';
import type { NDArray } from '../core/ndarray.js';
import { broadcastAll, broadcastsTo, type Shape } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import {
  readOptions,
  splitOptions,
  toBoolean,
  toChoice,
  toShape,
} from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { resultOf, toOut } from '../ops/support/output.js';
import { type Distribution, DRAW } from '../primitives/random/draw.js';
import type { Stream } from '../primitives/random/stream.js';
import { scalarView } from '../primitives/support/constants.js';
import { castTo } from '../primitives/support/copy.js';
import { drawOp } from './draw-op.js';

type Draw = (stream: Stream, ...args: unknown[]) => NDArray;

interface Options {
  dtype?: DType;
  out?: NDArray;
  method?: string;
  endpoint?: boolean;
}

function toParameter(value: unknown, what: string): View {
  if (value === undefined) fail('ERR_ND_ARGUMENT', `${what} is required, before the shape`);
  const view = toView(value);
  requireReal(view.dtype, what);
  return view;
}

function toRealParameter(value: unknown, what: string): View {
  return castTo(toParameter(value, what), dtypes.float64);
}

/** In a dtype that holds it exactly. The kernel checks that floats are whole. */
function toWholeParameter(value: unknown, what: string): View {
  if (typeof value === 'bigint' && value >= 2n ** 63n) {
    if (value > 2n ** 64n) fail('ERR_ND_VALUE', `${what} ${show(value)} has more than 64 bits`);
    return scalarView(value, value === 2n ** 64n ? dtypes.float64 : dtypes.uint64);
  }
  const view = toParameter(value, what);
  if (isInexact(view.dtype)) return castTo(view, dtypes.float64);
  return view.dtype === dtypes.uint64 ? view : castTo(view, dtypes.int64);
}

/** Without a shape, one value is drawn for each combination of parameters. */
function resultShape(given: unknown, parameters: readonly View[]): Shape {
  const common = broadcastAll(parameters.map((parameter) => parameter.shape));
  if (given === undefined) return common;
  const shape = toShape(given);
  if (!broadcastsTo(common, shape)) {
    const shapes = `${showShape(common)} do not broadcast to ${showShape(shape)}`;
    fail('ERR_ND_SHAPE', `parameters of shape ${shapes}`);
  }
  return shape;
}

/** A distribution with no parameters, in either precision. The first method is the default. */
function standard(name: string, methods: Readonly<Record<string, Distribution>>): Draw {
  const names = Object.keys(methods);
  const known: (keyof Options)[] = names.length > 1 ? ['dtype', 'method', 'out'] : ['dtype', 'out'];
  return drawOp(name, 2, (stream, args) => {
    const [[shape], options] = splitOptions<Options>(args, 1);
    const given = readOptions(options, known);
    const distribution = methods[toChoice(given.method, 'method', names, names[0])];
    const out = toOut(given.out);
    const dtype = toOptionalDType(given.dtype) ?? out?.dtype ?? dtypes.float64;
    if (dtype !== dtypes.float32 && dtype !== dtypes.float64) {
      fail('ERR_ND_DTYPE', `draws float32 or float64, not ${dtype.name}`);
    }
    if (out !== undefined && out.dtype !== dtype) {
      fail('ERR_ND_DTYPE', `out is ${out.dtype.name}, but dtype is ${dtype.name}`);
    }
    const sizes = shape === undefined ? (out?.shape ?? []) : toShape(shape);
    return resultOf(given.out, DRAW([], { stream, distribution, shape: sizes, dtype }, out));
  });
}

/** The method has the name of its distribution. */
function parametric(
  distribution: Distribution,
  dtype: DTypeInfo,
  parameters: Readonly<Record<string, (value: unknown, what: string) => View>>,
): Draw {
  const readers = Object.entries(parameters);
  return drawOp(distribution, readers.length + 1, (stream, args) => {
    const inputs = readers.map(([what, read], index) => read(args[index], what));
    const shape = resultShape(args[readers.length], inputs);
    return wrap(DRAW(inputs, { stream, distribution, shape, dtype }));
  });
}

export const random = standard('random', { unit: 'unit' });

export const standardNormal = standard('standardNormal', { zig: 'standardNormal' });

export const standardExponential = standard('standardExponential', {
  zig: 'standardExponential',
  inv: 'inverseExponential',
});

export const uniform = parametric('uniform', dtypes.float64, {
  low: toRealParameter,
  high: toRealParameter,
});

export const normal = parametric('normal', dtypes.float64, {
  loc: toRealParameter,
  scale: toRealParameter,
});

export const exponential = parametric('exponential', dtypes.float64, {
  scale: toRealParameter,
});

export const gamma = parametric('gamma', dtypes.float64, {
  k: toRealParameter,
  scale: toRealParameter,
});

export const beta = parametric('beta', dtypes.float64, {
  a: toRealParameter,
  b: toRealParameter,
});

export const binomial = parametric('binomial', dtypes.int64, {
  n: toWholeParameter,
  p: toRealParameter,
});

export const poisson = parametric('poisson', dtypes.int64, {
  lam: toRealParameter,
});

export const integers: Draw = drawOp('integers', 4, (stream, [low, high, ...rest]) => {
  const [[shape], options] = splitOptions<Options>(rest, 1);
  const given = readOptions(options, ['dtype', 'endpoint']);
  const includesHigh = toBoolean(given.endpoint, 'endpoint', false);
  const dtype = toOptionalDType(given.dtype) ?? dtypes.int64;
  if (isInexact(dtype)) fail('ERR_ND_DTYPE', `draws integers or bool, not ${dtype.name}`);
  const bounds = [toWholeParameter(low, 'low'), toWholeParameter(high, 'high')];
  const sizes = resultShape(shape, bounds);
  return wrap(
    DRAW(bounds, { stream, distribution: 'integers', shape: sizes, dtype, includesHigh }),
  );
});
