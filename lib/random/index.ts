export { defaultRng, Generator } from './generator.js';
