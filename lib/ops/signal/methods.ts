import { method } from '../support/method.js';
import * as ops from './index.js';

export const trapezoid = method(ops.trapezoid);
export const unwrap = method(ops.unwrap);
