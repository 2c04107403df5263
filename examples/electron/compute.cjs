// The utility process: the only one that loads stridewise.
const nd = require('stridewise');

const SIZE = 512;
/** The decibels between white and black. */
const RANGE = 60;

/**
 * @param {number} radius Of the hole, in pixels.
 * @returns {nd.NDArray<'uint8'>} Of shape [SIZE, SIZE, 4], as a canvas takes it.
 */
function diffraction(radius) {
  const offsets = nd.arange(SIZE).subtract(SIZE / 2);
  const hole = nd.hypot(offsets, offsets.expandDims(1)).lessEqual(radius);
  const amplitude = nd.fft.fftshift(nd.fft.fft2(hole.astype('float32')).abs());
  const decibels = amplitude.divide(amplitude.max()).log10().multiply(20);
  const level = decibels.divide(RANGE).add(1).clip(0, 1);
  const grey = level.multiply(255).round().astype('uint8');
  return nd.stack([grey, grey, grey, nd.fullLike(grey, 255)], { axis: -1 });
}

process.parentPort.on('message', ({ data: { id, radius } }) => {
  // A message carries the whole buffer of a typed array, and this one's is no larger than the image.
  const pixels = nd.scope(() => diffraction(radius).toTypedArray());
  process.parentPort.postMessage({ id, picture: { size: SIZE, pixels, info: nd.info() } });
});
