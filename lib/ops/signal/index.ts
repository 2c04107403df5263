export { convolve, correlate } from './convolve.js';
export { bartlett, blackman, hamming, hanning } from './windows.js';
