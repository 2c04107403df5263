export { defaultRng, Generator } from './generator.js';
export type { GeneratorState } from './state.js';
