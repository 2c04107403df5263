// Every primitive's derivative.

import type { Derivative } from '../rule.js';
import { ACTIVATIONS } from './activations.js';
import { BESSEL } from './bessel.js';
import { BINARY } from './binary.js';
import { CUSTOM } from './custom.js';
import { DISTANCES } from './distances.js';
import { FACTORS } from './factors.js';
import { FILTERS } from './filters.js';
import { IMAGE } from './image.js';
import { INDEXING } from './indexing.js';
import { LINALG } from './linalg.js';
import { MODELS } from './models.js';
import { NN } from './nn.js';
import { PRODUCTS } from './products.js';
import { RANDOM } from './random.js';
import { REDUCTIONS } from './reductions.js';
import { SHAPE } from './shape.js';
import { SIGNAL } from './signal.js';
import { SOFTMAXES } from './softmax.js';
import { SORTING } from './sorting.js';
import { SPECIAL } from './special.js';
import { SPECTRA } from './spectra.js';
import { STATISTICS } from './statistics.js';
import { UFUNCS } from './ufuncs.js';
import { UNARY } from './unary.js';
import { VIEWS } from './views.js';

const FAMILIES = [
  UNARY,
  BINARY,
  ACTIVATIONS,
  SPECIAL,
  BESSEL,
  VIEWS,
  SHAPE,
  INDEXING,
  REDUCTIONS,
  UFUNCS,
  PRODUCTS,
  SORTING,
  STATISTICS,
  LINALG,
  FACTORS,
  SPECTRA,
  DISTANCES,
  RANDOM,
  SIGNAL,
  FILTERS,
  MODELS,
  SOFTMAXES,
  NN,
  IMAGE,
  CUSTOM,
];

export const DERIVATIVES: ReadonlyMap<string, Derivative> = new Map(
  FAMILIES.flatMap(Object.entries),
);
