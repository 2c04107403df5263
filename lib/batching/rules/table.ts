// Every primitive's batching rule.

import type { Call } from '../../primitives/support/primitive.js';
import { BROADCASTING, type Reason, type Rule } from '../rule.js';
import { CUSTOM } from './custom.js';
import { FILTERS } from './filters.js';
import { IMAGE } from './image.js';
import { INDEXING } from './indexing.js';
import { LINALG } from './linalg.js';
import { MODELS } from './models.js';
import { NN } from './nn.js';
import { REDUCTIONS } from './reductions.js';
import { SHAPE } from './shape.js';
import { SIGNAL } from './signal.js';
import { SOFTMAXES } from './softmax.js';
import { SORTING } from './sorting.js';
import { VIEWS } from './views.js';

const FAMILIES = [
  VIEWS,
  SHAPE,
  INDEXING,
  REDUCTIONS,
  SORTING,
  LINALG,
  SIGNAL,
  FILTERS,
  MODELS,
  SOFTMAXES,
  NN,
  IMAGE,
  CUSTOM,
];

export const RULES: ReadonlyMap<string, Rule | Reason> = new Map(FAMILIES.flatMap(Object.entries));

export function ruleFor({ primitive }: Pick<Call, 'primitive'>): Rule | Reason | undefined {
  return primitive.fusion?.kind === 'elementwise' ? BROADCASTING : RULES.get(primitive.name);
}
