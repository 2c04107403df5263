export { assertAllclose, assertArrayEqual } from './assertions.js';
