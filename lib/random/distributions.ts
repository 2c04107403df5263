import type { DType } from '../../types/dtype.js';
import { type DTypeInfo, dtypes, isInexact, toOptionalDType } from '../core/dtype.js';
import { fail } from '../core/errors.js';
import type { NDArray } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { readOptions, splitOptions, toBoolean, toChoice } from '../ops/support/arguments.js';
import { resultOf, toOut } from '../ops/support/output.js';
import { type Distribution, DRAW } from '../primitives/random/draw.js';
import type { Stream } from '../primitives/random/stream.js';
import { drawOp } from './draw-op.js';
import { resultShape, toRealParameter, toWholeParameter } from './parameters.js';

type Draw = (stream: Stream, ...args: unknown[]) => NDArray;

interface Options {
  dtype?: DType;
  out?: NDArray;
  method?: string;
  endpoint?: boolean;
}

/** With no location or scale, and in either precision. The first method is the default. */
function standard(
  name: string,
  methods: Readonly<Record<string, Distribution>>,
  ...parameters: string[]
): Draw {
  const names = Object.keys(methods);
  const known: (keyof Options)[] = names.length > 1 ? ['dtype', 'method', 'out'] : ['dtype', 'out'];
  return drawOp(name, parameters.length + 2, (stream, args) => {
    const inputs = parameters.map((what, index) => toRealParameter(args[index], what));
    const [[shape], options] = splitOptions<Options>(args.slice(parameters.length), 1);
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
    const sizes = resultShape(shape === undefined ? out?.shape : shape, inputs);
    return resultOf(given.out, DRAW(inputs, { stream, distribution, shape: sizes, dtype }, out));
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

function continuous(distribution: Distribution, ...names: string[]): Draw {
  const readers = Object.fromEntries(names.map((what) => [what, toRealParameter]));
  return parametric(distribution, dtypes.float64, readers);
}

export const random = standard('random', { unit: 'unit' });

export const standardNormal = standard('standardNormal', { zig: 'standardNormal' });

export const standardExponential = standard('standardExponential', {
  zig: 'standardExponential',
  inv: 'inverseExponential',
});

export const standardGamma = standard('standardGamma', { only: 'standardGamma' }, 'k');

export const uniform = continuous('uniform', 'low', 'high');
export const normal = continuous('normal', 'loc', 'scale');
export const exponential = continuous('exponential', 'scale');
export const gamma = continuous('gamma', 'k', 'scale');
export const beta = continuous('beta', 'a', 'b');
export const chisquare = continuous('chisquare', 'df');
export const noncentralChisquare = continuous('noncentralChisquare', 'df', 'nonc');
export const f = continuous('f', 'dfnum', 'dfden');
export const noncentralF = continuous('noncentralF', 'dfnum', 'dfden', 'nonc');
export const standardT = continuous('standardT', 'df');
export const standardCauchy = continuous('standardCauchy');
export const laplace = continuous('laplace', 'loc', 'scale');
export const gumbel = continuous('gumbel', 'loc', 'scale');
export const logistic = continuous('logistic', 'loc', 'scale');
export const triangular = continuous('triangular', 'left', 'mode', 'right');
export const lognormal = continuous('lognormal', 'mean', 'sigma');
export const wald = continuous('wald', 'mean', 'scale');
export const rayleigh = continuous('rayleigh', 'scale');
export const pareto = continuous('pareto', 'a');
export const weibull = continuous('weibull', 'a');
export const power = continuous('power', 'a');
export const vonmises = continuous('vonmises', 'mu', 'kappa');

export const poisson = parametric('poisson', dtypes.int64, { lam: toRealParameter });
export const geometric = parametric('geometric', dtypes.int64, { p: toRealParameter });
export const logseries = parametric('logseries', dtypes.int64, { p: toRealParameter });
export const zipf = parametric('zipf', dtypes.int64, { a: toRealParameter });

export const binomial = parametric('binomial', dtypes.int64, {
  n: toWholeParameter,
  p: toRealParameter,
});

export const negativeBinomial = parametric('negativeBinomial', dtypes.int64, {
  n: toRealParameter,
  p: toRealParameter,
});

export const hypergeometric = parametric('hypergeometric', dtypes.int64, {
  ngood: toWholeParameter,
  nbad: toWholeParameter,
  nsample: toWholeParameter,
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
