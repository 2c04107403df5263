export { argpartition, argsort, partition, sort } from './sort.js';
export { topK } from './top-k.js';
