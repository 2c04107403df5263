/** Lists of dtypes for the families to sweep over. */

/** @typedef {import('stridewise').DType[]} DTypes */

/** @type {DTypes} */
export const SIGNED = ['int8', 'int16', 'int32', 'int64'];
/** @type {DTypes} */
export const INTEGERS = [...SIGNED, 'uint8', 'uint16', 'uint32', 'uint64'];
/** @type {DTypes} */
export const FLOATS = ['float16', 'bfloat16', 'float32', 'float64'];
/** @type {DTypes} */
export const COMPLEX = ['complex64', 'complex128'];
/** @type {DTypes} */
export const ALL = ['bool', ...INTEGERS, ...FLOATS, ...COMPLEX];
/** @type {DTypes} One of each element size. */
export const WIDTHS = ['uint8', 'int16', 'float32', 'float64', 'complex128'];
