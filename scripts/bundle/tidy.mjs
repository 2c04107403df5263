// Mends what esbuild's output would cost at run time.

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

/** @param {string} code */
export function tidy(code) {
  // Such a module and all it imports are wrapped in closures, where V8 cannot fold their constants.
  if (code.includes('__commonJS(')) {
    throw new Error('A module of lib/ was bundled as CommonJS. Does package.json have a "type"?');
  }
  return toAscii(flattenNamespaces(restoreClassNames(code)));
}
