export { detrend } from './detrend.js';
export { findPeaks } from './find-peaks.js';
export { periodogram, welch } from './power.js';
export { istft, stft } from './stft.js';
export { getWindow } from './windows.js';
