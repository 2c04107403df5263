export { butter } from './butter.js';
export { firwin } from './firwin.js';
export { iirnotch } from './iirnotch.js';
export { lfilter, lfilterZi, sosfilt, sosfiltZi } from './one-way.js';
export { resamplePoly } from './resample-poly.js';
export { freqz, freqzSos } from './response.js';
export { filtfilt, sosfiltfilt } from './zero-phase.js';
