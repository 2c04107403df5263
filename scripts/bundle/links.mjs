// The code that joins the parts. Each part gives a list of what the others need from it, and
// `$take(part, index)` picks from that list, loading the part if need be.
import { CORE } from './parts.mjs';

/** Who takes what. */
export class Links {
  /** @type {Map<string, string[]>} By part, each as `file#name`. */
  #lists = new Map();
  #parts;

  /** @param {Map<string, string>} parts The part of each module. */
  constructor(parts) {
    this.#parts = parts;
  }

  /**
   * Adds an export to its part's list, and returns the arguments that take it from there.
   * @param {string} key `file#name`
   */
  add(key) {
    const part = this.#parts.get(key.split('#')[0] ?? '') ?? CORE;
    const list = this.#lists.get(part) ?? [];
    if (!list.includes(key)) list.push(key);
    this.#lists.set(part, list);
    return `'${part}', ${list.indexOf(key)}`;
  }

  /**
   * Replaces the marks of `borrowedModule` that the bundler has kept, which are the ones in use.
   * @param {string} code
   */
  resolve(code) {
    return code.replace(/\$borrow\("(.+?)"\)/g, (_, key) => `$take(${this.add(key)})`);
  }

  /**
   * A part's list, as an expression, and the imports that it needs.
   * @param {string} part
   */
  listOf(part) {
    const entries = (this.#lists.get(part) ?? []).map((key) => key.split('#'));
    const imports = entries.map(
      ([file, name], at) => `import { ${name} as $${at} } from './${file}';`,
    );
    return {
      imports: imports.join('\n'),
      list: `[${entries.map((_, at) => `$${at}`).join(', ')}]`,
    };
  }
}

/**
 * The suffix lets a reserved word, such as `var`, be exported.
 * @type {(name: string, value: string) => string}
 */
const exporting = (name, value) =>
  `const ${name}$ = /* @__PURE__ */ ${value};\nexport { ${name}$ as ${name} };`;

/**
 * Stands, in a lazy part, for a module of an earlier part. Its exports are read once, at loading.
 * @type {(file: string, names: string[]) => string}
 */
export const borrowedModule = (file, names) =>
  names.map((name) => exporting(name, `$borrow("${file}#${name}")`)).join('\n');

/**
 * Stands, in the core, for a module of a lazy part.
 * @type {(file: string, names: string[], links: Links) => string}
 */
export const stubModule = (file, names, links) =>
  names
    .map((name) => exporting(name, `$stub('${name}', ${links.add(`${file}#${name}`)})`))
    .join('\n');

/**
 * Goes at the top of the core. Each `require` is spelt out, for bundlers and file tracers to follow.
 * @param {string[]} lazyParts
 * @param {string} build Tells this build's parts from those that an upgrade has put in their place.
 */
export const linker = (lazyParts, build) => `
const $lists = {};
const $loaders = {
${lazyParts.map((part) => `  ${part}: () => require('./parts/${part}.js'),`).join('\n')}
};
function $take(part, index) {
  if ($lists[part] === undefined) {
    const { build, link } = $loaders[part]();
    if (build !== '${build}') {
      const error = new Error('stridewise: its files have changed since it was loaded; restart the process');
      throw Object.assign(error, { code: 'ERR_ND_LOAD' });
    }
    $lists[part] = link($take);
  }
  return $lists[part][index];
}
function $stub(name, part, index) {
  let real;
  const stub = (...args) => (real ??= $take(part, index))(...args);
  return Object.defineProperty(stub, 'name', { value: name });
}`;

/**
 * The file of a lazy part. The brackets tell V8 to compile the function at once, and not twice.
 * @param {string} code Assigns to `$list`.
 * @param {string} build
 */
export const partFile = (code, build) => `'use strict';
exports.build = '${build}';
exports.link = (function ($take) {
let $list;
${code}return $list;
});
`;
