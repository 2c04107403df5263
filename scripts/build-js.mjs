// Bundles lib/ into dist/index.js (CommonJS), and writes dist/index.mjs, which re-exports it.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { fromRoot, manifest, root } from './support/project.mjs';

/** @satisfies {import('esbuild').BuildOptions} */
const options = {
  absWorkingDir: root,
  bundle: true,
  packages: 'external',
  platform: 'node',
  target: 'node20',
  define: { STRIDEWISE_VERSION: JSON.stringify(manifest.version) },
  write: false,
};

/** @returns {Promise<string[]>} */
async function exportNames() {
  const { metafile } = await build({
    ...options,
    entryPoints: ['lib/index.ts'],
    format: 'esm',
    metafile: true,
    logLevel: 'error',
  });
  return Object.values(metafile.outputs).flatMap((output) => output.exports);
}

/**
 * esbuild's own CommonJS exports are getters on a dictionary; a literal gives data properties on a
 * fast object. Its `keepNames` costs a call for every closure made, so the exported functions that
 * it numbered to avoid a clash (`add2`) are renamed once, here.
 * @param {string[]} names
 */
const commonJsEntry = (names) => `
  import * as api from './lib/index.ts';
  module.exports = { ${names.map((name) => `${name}: api.${name}`).join(', ')} };
  Object.defineProperty(module.exports, '__esModule', { value: true });
  for (const [key, value] of Object.entries(module.exports)) {
    if (typeof value === 'function' && value.name !== key && value.name.slice(0, -1) === key) {
      Object.defineProperty(value, 'name', { value: key });
    }
  }`;

/**
 * esbuild writes a class that refers to itself as `var A = class _A`, which changes its name.
 * @param {string} code
 */
function restoreClassNames(code) {
  const names = new Set(Array.from(code.matchAll(/^var (\w+) = class _\1\b/gm), (m) => m[1]));
  return code.replace(/\b_(\w+)/g, (word, name) => (names.has(name) ? name : word));
}

/**
 * esbuild declares a namespace, such as `linalg`, ahead of its members, as an object of getters. A
 * literal, placed ahead of the first module that uses it, is quicker to make and to read.
 * @param {string} code
 */
function flattenNamespaces(code) {
  const declarations = /^var (\w+) = \{\};\n__export\(\1, \{\n([^}]*)\}\);\n/gm;
  let flattened = code.replace(declarations, '');
  for (const [, name, getters = ''] of code.matchAll(declarations)) {
    const firstUse = flattened.search(new RegExp(`\\b${name}\\b`));
    const start = flattened.lastIndexOf('\n\n// ', firstUse);
    const literal = `\nvar ${name} = {\n${getters.replaceAll('() => ', '')}};`;
    flattened = flattened.slice(0, start) + literal + flattened.slice(start);
  }
  return flattened;
}

/**
 * One other character would make V8 hold the whole source at two bytes a character. esbuild leaves
 * them only in comments and regular expressions.
 * @param {string} code
 */
const toAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);

// Node scans a CommonJS file that is imported for its exports, which takes longer than running it.
// It does not follow a variable, so it scans only this.
const relay = `'use strict';
const nd = require('./index.js');
module.exports = { nd };
`;

/**
 * The prefix lets a reserved word, such as `var`, be exported.
 * @param {string[]} names
 */
const esModule = (names) => `import relay from './relay.js';

const { nd } = relay;
${names.map((name) => `const $${name} = nd.${name};`).join('\n')}

export {
${names.map((name) => `  $${name} as ${name},`).join('\n')}
};
export default nd;
`;

/**
 * Replaces the file in one step, since tests may be loading it.
 * @param {string} name
 * @param {string} text
 */
function writeDist(name, text) {
  const temporary = fromRoot('dist', `${name}.${process.pid}`);
  writeFileSync(temporary, text);
  renameSync(temporary, fromRoot('dist', name));
}

const names = await exportNames();
const { outputFiles } = await build({
  ...options,
  stdin: { contents: commonJsEntry(names), resolveDir: root, sourcefile: 'exports.js' },
  format: 'cjs',
  banner: { js: "'use strict';" },
});
const bundle = outputFiles.map((file) => file.text).join('');

// Such a module and all it imports are wrapped in closures, where V8 cannot fold their constants.
if (bundle.includes('__commonJS(')) {
  throw new Error('A module of lib/ was bundled as CommonJS. Does package.json have a "type"?');
}

mkdirSync(fromRoot('dist'), { recursive: true });
writeDist('index.js', toAscii(flattenNamespaces(restoreClassNames(bundle))));
writeDist('relay.js', relay);
writeDist('index.mjs', esModule(names));
