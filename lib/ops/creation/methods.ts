import { method } from '../support/method.js';
import * as ops from './index.js';

export const astype = method(ops.astype);
export const copy = method(ops.copy);
