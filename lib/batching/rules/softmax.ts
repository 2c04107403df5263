import { ALONG_AXES, forEach, type Rules } from '../rule.js';

export const SOFTMAXES: Rules = forEach('softmax logSoftmax logsumexp standardize', ALONG_AXES);
