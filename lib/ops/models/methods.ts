import { method } from '../support/method.js';
import * as quantizeOps from './quantize.js';
import * as softmaxOps from './softmax.js';
import * as standardizeOps from './standardize.js';

export const dequantize = method(quantizeOps.dequantize);
export const logSoftmax = method(softmaxOps.logSoftmax);
export const logsumexp = method(softmaxOps.logsumexp);
export const quantize = method(quantizeOps.quantize);
export const softmax = method(softmaxOps.softmax);
export const standardize = method(standardizeOps.standardize);
