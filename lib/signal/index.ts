export * from './filters/index.js';
export * from './spectra/index.js';
