import { method } from '../support/method.js';
import * as ops from './index.js';

export const bitwiseCount = method(ops.bitwiseCount);
export const packbits = method(ops.packbits);
export const unpackbits = method(ops.unpackbits);
