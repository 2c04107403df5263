export { canCast, isdtype, resultType } from './casting.js';
export { e, eulerGamma, inf, nan, newaxis, pi } from './constants.js';
export { finfo, iinfo } from './limits.js';
