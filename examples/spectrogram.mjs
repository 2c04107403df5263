/**
 * Synthesises a rising sweep and a wavering tone in noise, and draws their spectrogram.
 *
 *     node examples/spectrogram.mjs [spectrogram.png]
 *
 * Time runs to the right, for 8 seconds, and frequency upwards, to 8 kHz.
 */

import sharp from 'sharp';
import * as nd from 'stridewise';

const RATE = 16000;
const SECONDS = 8;
/** Frames of 25 ms, every 10 ms, as in speech recognition. */
const FRAME = 400;
const HOP = 160;
/** The decibels between white and black. */
const RANGE = 70;

/** @returns {nd.NDArray<'float32'>} */
function synthesise() {
  const time = nd.arange(RATE * SECONDS).divide(RATE);
  /** @param {nd.NDArray<'float64'>} cycles */
  const wave = (cycles) => cycles.multiply(2 * Math.PI).sin();
  const sweep = wave(time.multiply(450).add(200).multiply(time));
  const tone = wave(time.multiply(5000).add(wave(time).multiply(100)));
  const noise = nd.random.defaultRng(0).normal(0, 0.01, time.shape);
  return sweep.add(tone.multiply(0.25)).add(noise).astype('float32');
}

/**
 * @param {nd.NDArray<'float32'>} signal
 * @returns {nd.NDArray<'uint8'>} Of shape [frequencies, frames].
 */
function spectrogram(signal) {
  // The overlapping frames are a view: nothing is copied until the window is applied.
  const frames = nd.slidingWindowView(signal, FRAME).get(`::${HOP}`);
  const magnitude = nd.fft.rfft(frames.multiply(nd.hanning(FRAME).astype('float32'))).abs();
  const decibels = magnitude.divide(magnitude.max()).log10().multiply(20);
  const grey = decibels
    .add(RANGE)
    .multiply(255 / RANGE)
    .clip(0, 255)
    .round();
  return grey.T.get('::-1').astype('uint8');
}

const path = process.argv[2] ?? 'spectrogram.png';
const signal = nd.scope(synthesise);
const start = performance.now();
const image = nd.scope(() => spectrogram(signal));
const milliseconds = performance.now() - start;

const [height = 0, width = 0] = image.shape;
await sharp(image.data, { raw: { width, height, channels: 1 } })
  .png()
  .toFile(path);
console.log(`Wrote ${path}: ${width} frames of ${height} frequencies`);
console.log(`Time: ${milliseconds.toFixed(1)} ms`);
