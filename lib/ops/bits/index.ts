export { bitwiseCount } from './count.js';
export { packbits, unpackbits } from './packing.js';
