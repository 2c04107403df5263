// Installed only when the benchmark runs, so the type checker has to do without them.
declare module '@jax-js/jax';
declare module '@tensorflow/tfjs-backend-wasm';
declare module '@tensorflow/tfjs-core';
declare module 'numpy-ts';
