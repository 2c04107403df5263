export { convolve, correlate } from './convolve.js';
export { ediff1d } from './ediff1d.js';
export { gradient } from './gradient.js';
export { trapezoid } from './trapezoid.js';
export { unwrap } from './unwrap.js';
export { bartlett, blackman, hamming, hanning, kaiser } from './windows.js';
