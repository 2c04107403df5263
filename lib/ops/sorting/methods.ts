import { method } from '../method.js';
import * as sortOps from './sort.js';
import * as topKOps from './top-k.js';

export const argpartition = method(sortOps.argpartition);
export const argsort = method(sortOps.argsort);
export const partition = method(sortOps.partition);
export const sort = method(sortOps.sort);
export const topK = method(topKOps.topK);
