export { canCast, isdtype, promoteTypes, resultType } from './casting.js';
export { e, eulerGamma, inf, nan, newaxis, pi } from './constants.js';
export { finfo, iinfo } from './limits.js';
export { minScalarType } from './min-scalar-type.js';
