import type { DType } from '../../types/dtype.js';
import type { DTypeOf } from '../../types/promotion.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import {
  alongAxes,
  alongOneAxis,
  type FftnOptions,
  type FftOptions,
  type SignalOf,
  type SpectrumOf,
} from './passes.js';

export type ToSpectrum = <X extends ArrayLike, O extends DType = SpectrumOf<DTypeOf<X>>>(
  x: X,
  options?: FftOptions<O>,
) => NDArray<NoInfer<O>>;

export type ToSignal = <X extends ArrayLike, O extends DType = SignalOf<DTypeOf<X>>>(
  x: X,
  options?: FftOptions<O>,
) => NDArray<NoInfer<O>>;

export type ToSpectrumN = <X extends ArrayLike, O extends DType = SpectrumOf<DTypeOf<X>>>(
  x: X,
  options?: FftnOptions<O>,
) => NDArray<NoInfer<O>>;

export type ToSignalN = <X extends ArrayLike, O extends DType = SignalOf<DTypeOf<X>>>(
  x: X,
  options?: FftnOptions<O>,
) => NDArray<NoInfer<O>>;

const LAST_TWO = [-2, -1];

/**
 * The discrete Fourier transform along one axis, in O(n log n) time for every length.
 * @example nd.fft.fft([0, 1, 0, 0]).item(1) // => { re: 0, im: -1 }
 */
export const fft: ToSpectrum = alongOneAxis('fft', 'complex', 'forward');

/**
 * The inverse of `fft`.
 * @example nd.fft.ifft([0, 4, 0, 0]).item(1) // => { re: 0, im: 1 }
 */
export const ifft: ToSpectrum = alongOneAxis('ifft', 'complex', 'inverse');

/**
 * The transform of a real signal at the `floor(n / 2) + 1` frequencies from 0 up.
 * @example nd.fft.rfft(nd.zeros([100, 400])).shape // => [100, 201]
 */
export const rfft: ToSpectrum = alongOneAxis('rfft', 'fromReal', 'forward');

/**
 * The inverse of `rfft`. From m frequencies it makes `2 * (m - 1)` samples, so an odd length
 * must be given as `n`.
 * @defaultOf n Twice the size of the axis, less 2
 * @example nd.fft.irfft(nd.fft.rfft([1, 2, 3, 4])) // => [1, 2, 3, 4]
 */
export const irfft: ToSignal = alongOneAxis('irfft', 'toReal', 'inverse');

/**
 * The real spectrum of a Hermitian signal, from the signal's first half.
 * @defaultOf n Twice the size of the axis, less 2
 * @example nd.fft.hfft([1, 2, 3]) // => [8, -2, 0, -2]
 */
export const hfft: ToSignal = alongOneAxis('hfft', 'toReal', 'forward');

/**
 * The inverse of `hfft`.
 * @example nd.fft.ihfft([8, -2, 0, -2]).item(1) // => { re: 2, im: 0 }
 */
export const ihfft: ToSpectrum = alongOneAxis('ihfft', 'fromReal', 'inverse');

/**
 * The transform over several axes, by default all.
 * @example nd.fft.fftn(nd.ones([2, 2, 2])).item(0, 0, 0) // => { re: 8, im: 0 }
 */
export const fftn: ToSpectrumN = alongAxes('fftn', 'complex', 'forward');

/**
 * The inverse of `fftn`.
 * @example nd.fft.ifftn(nd.ones([2, 2, 2])).item(0, 0, 0) // => { re: 1, im: 0 }
 */
export const ifftn: ToSpectrumN = alongAxes('ifftn', 'complex', 'inverse');

/**
 * `fftn` of a real array, with only the frequencies from 0 up on the last of the axes.
 * @example nd.fft.rfftn(nd.ones([4, 6, 8])).shape // => [4, 6, 5]
 */
export const rfftn: ToSpectrumN = alongAxes('rfftn', 'fromReal', 'forward');

/**
 * The inverse of `rfftn`. An odd length on the last of the axes must be given in `s`.
 * @defaultOf s The sizes of the axes, with the last one doubled, less 2
 * @example nd.fft.irfftn(nd.ones([4, 3]), { s: [4, 5] }).shape // => [4, 5]
 */
export const irfftn: ToSignalN = alongAxes('irfftn', 'toReal', 'inverse');

/**
 * `fftn` over the last two axes.
 * @defaultOf axes [-2, -1]
 * @example nd.fft.fft2([[1, 2], [3, 4]]).item(1, 0) // => { re: -4, im: 0 }
 */
export const fft2: ToSpectrumN = alongAxes('fft2', 'complex', 'forward', LAST_TWO);

/**
 * The inverse of `fft2`.
 * @defaultOf axes [-2, -1]
 * @example nd.fft.ifft2([[10, -2], [-4, 0]]).item(1, 0) // => { re: 3, im: 0 }
 */
export const ifft2: ToSpectrumN = alongAxes('ifft2', 'complex', 'inverse', LAST_TWO);

/**
 * `rfftn` over the last two axes.
 * @defaultOf axes [-2, -1]
 * @example nd.fft.rfft2(nd.ones([3, 16, 16])).shape // => [3, 16, 9]
 */
export const rfft2: ToSpectrumN = alongAxes('rfft2', 'fromReal', 'forward', LAST_TWO);

/**
 * The inverse of `rfft2`.
 * @defaultOf s The sizes of the axes, with the last one doubled, less 2
 * @defaultOf axes [-2, -1]
 * @example nd.fft.irfft2(nd.fft.rfft2([[1, 2], [3, 4]])) // => [[1, 2], [3, 4]]
 */
export const irfft2: ToSignalN = alongAxes('irfft2', 'toReal', 'inverse', LAST_TWO);
