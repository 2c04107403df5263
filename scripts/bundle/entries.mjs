// The package's exports, for `require` and for `import`.

/**
 * esbuild's own CommonJS exports are getters on a dictionary; a literal gives data properties on a
 * fast object. Its `keepNames` costs a call for every closure made, so the exported functions that
 * it numbered to avoid a clash (`add2`) are renamed once, here.
 * @param {string[]} names
 */
export const commonJsEntry = (names) => `
  import * as api from './lib/index.ts';
  module.exports = { ${names.map((name) => `${name}: api.${name}`).join(', ')} };
  Object.defineProperty(module.exports, '__esModule', { value: true });
  for (const [key, value] of Object.entries(module.exports)) {
    if (typeof value === 'function' && value.name !== key && value.name.slice(0, -1) === key) {
      Object.defineProperty(value, 'name', { value: key });
    }
  }`;

// Node scans a CommonJS file that is imported for its exports, which takes longer than running it.
// It does not follow a variable, so it scans only this.
export const relay = `'use strict';
const nd = require('./index.js');
module.exports = { nd };
`;

const RESERVED = ['var', 'delete'];

/**
 * One pattern is quicker to compile than a statement for each name.
 * @param {string[]} names
 */
export const esModule = (names) => `import relay from './relay.js';

const { nd } = relay;
export const {
${names.flatMap((name) => (RESERVED.includes(name) ? [] : `  ${name},`)).join('\n')}
} = nd;
${RESERVED.map((name) => `const $${name} = nd.${name};\nexport { $${name} as ${name} };`).join('\n')}
export default nd;
`;
