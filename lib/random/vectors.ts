// Distributions whose every draw is a vector, which runs along a last axis after the shape.

import { dtypes } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import type { NDArray } from '../core/ndarray.js';
import { wrap } from '../memory/scope.js';
import { readOptions, splitOptions, toChoice } from '../ops/support/arguments.js';
import { DRAW } from '../primitives/random/draw.js';
import { densify } from '../primitives/support/copy.js';
import { drawOp } from './draw-op.js';
import type { MultivariateHypergeometricOptions } from './options.js';
import { requireRank, shapeOfVectors, toRealParameter, toWholeParameter } from './parameters.js';

export const dirichlet = drawOp('dirichlet', 2, (stream, [alpha, sizes]): NDArray => {
  const alphas = densify(requireRank(toRealParameter(alpha, 'alpha'), 1, 'alpha'));
  const shape = shapeOfVectors(sizes, alphas.size);
  return wrap(DRAW([alphas], { stream, distribution: 'dirichlet', shape, dtype: dtypes.float64 }));
});

export const multinomial = drawOp('multinomial', 3, (stream, [n, pvals, sizes]): NDArray => {
  const trials = toWholeParameter(n, 'n');
  const chances = toRealParameter(pvals, 'pvals');
  const outcomes = chances.shape.at(-1) ?? 0;
  if (outcomes === 0) {
    const got = `got shape ${showShape(chances.shape)}`;
    fail('ERR_ND_SHAPE', `pvals needs a last axis with at least one outcome, ${got}`);
  }
  const shape = shapeOfVectors(sizes, outcomes, [trials, { shape: chances.shape.slice(0, -1) }]);
  return wrap(
    DRAW([trials, chances], { stream, distribution: 'multinomial', shape, dtype: dtypes.int64 }),
  );
});

export const multivariateHypergeometric = drawOp(
  'multivariateHypergeometric',
  4,
  (stream, [colors, nsample, ...rest]): NDArray => {
    const [[sizes], options] = splitOptions<MultivariateHypergeometricOptions>(rest, 1);
    const { method } = readOptions(options, ['method']);
    const urn = densify(requireRank(toWholeParameter(colors, 'colors'), 1, 'colors'));
    const taken = requireRank(toWholeParameter(nsample, 'nsample'), 0, 'nsample');
    return wrap(
      DRAW([urn, taken], {
        stream,
        distribution: 'multivariateHypergeometric',
        shape: shapeOfVectors(sizes, urn.size),
        dtype: dtypes.int64,
        listsItems: toChoice(method, 'method', ['marginals', 'count'], 'marginals') === 'count',
      }),
    );
  },
);
