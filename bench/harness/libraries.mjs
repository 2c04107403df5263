/** The JavaScript peers: the field of a workload, the file in bench/js-peers, and the name. */

export const JS_LIBRARIES = /** @type {const} */ ([
  { key: 'numpyTs', file: 'numpy-ts', title: 'numpy-ts' },
  { key: 'tfjs', file: 'tfjs', title: 'TF.js' },
  { key: 'jax', file: 'jax', title: 'jax-js' },
]);

/** @typedef {typeof JS_LIBRARIES[number]} JsLibrary */
