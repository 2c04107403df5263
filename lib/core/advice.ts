// Advice for a call such as `x.reshape(2, 3)`, which NumPy or another library would accept.

import { running } from './errors.js';

const DRAWS =
  'random uniform integers standardNormal normal standardExponential exponential gamma beta binomial poisson ' +
  'standardGamma chisquare noncentralChisquare f noncentralF standardT standardCauchy laplace logistic gumbel ' +
  'lognormal triangular rayleigh weibull pareto wald vonmises negativeBinomial geometric hypergeometric ' +
  'logseries zipf multivariateNormal dirichlet multinomial multivariateHypergeometric';

/** Ops that take a list which users often write without brackets, and the advice for each. */
const LISTS: readonly (readonly [ops: string, mend: string])[] = [
  ['empty zeros ones full reshape broadcastTo', 'the shape goes in brackets: [2, 3]'],
  [DRAWS, 'the shape goes in brackets, after any parameters: [2, 3]'],
  ['transpose squeeze expandDims', 'the axes go in brackets: [1, 0]'],
  ['sum prod mean min max any all', 'several axes go in brackets: [0, 1]'],
  ['tile', 'the repeats go in brackets: [2, 3]'],
  ['array asarray', 'the values go in one pair of brackets: [1, 2, 3]'],
  ['concatenate stack vstack hstack dstack columnStack', 'the arrays go in brackets: [a, b]'],
];

/** The end of a message about `stray`, an argument that the running op has no place for. */
export function bracketsAdvice(stray: unknown): string {
  const isEntry = typeof stray === 'number' || typeof stray === 'bigint';
  if (!isEntry && !(typeof stray === 'object' && stray !== null && Symbol.iterator in stray)) {
    return '';
  }
  const row = LISTS.find(([ops]) => ops.split(' ').includes(running.op as string));
  return row === undefined ? '' : `; ${row[1]}`;
}
