import type { Rules } from '../rule.js';
import { ATTENTION } from './attention.js';
import { LAYERS } from './layers.js';
import { NORMS } from './norms.js';
import { POOLING } from './pooling.js';

export const NN: Rules = { ...LAYERS, ...POOLING, ...NORMS, ...ATTENTION };
