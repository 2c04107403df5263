/** The libraries that stridewise is compared with. */

/** The Python peers: the field of a workload, and the name. */
export const PYTHON_LIBRARIES = /** @type {const} */ ({
  numpy: 'NumPy',
  torch: 'PyTorch',
  jaxJit: 'jax.jit',
  faiss: 'faiss',
  opencv: 'OpenCV',
  onnx: 'ONNX Runtime',
});

/** @typedef {keyof typeof PYTHON_LIBRARIES} PythonLibrary */

/**
 * @param {Partial<Record<PythonLibrary, unknown>>} timings
 * @returns {[PythonLibrary, number][]} The Python peers that were timed, with their seconds.
 */
export const pythonTimes = (timings) =>
  /** @type {[PythonLibrary, number][]} */ (
    Object.entries(timings).filter(([key]) => key in PYTHON_LIBRARIES)
  );

/** The JavaScript peers: the field of a workload, the file in bench/js-peers, and the name. */

export const JS_LIBRARIES = /** @type {const} */ ([
  { key: 'numpyTs', file: 'numpy-ts', title: 'numpy-ts' },
  { key: 'tfjs', file: 'tfjs', title: 'TF.js' },
  { key: 'jax', file: 'jax', title: 'jax-js' },
]);

/** @typedef {typeof JS_LIBRARIES[number]} JsLibrary */

/** @type {(workload: import('./groups.mjs').Workload) => boolean} */
export const hasJsPeers = (workload) => JS_LIBRARIES.some(({ key }) => key in workload);
