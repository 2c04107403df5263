import { method } from '../support/method.js';
import * as dotOps from './dot.js';
import * as matmulOps from './matmul.js';

export const dot = method(dotOps.dot);
export const matmul = method(matmulOps.matmul);
