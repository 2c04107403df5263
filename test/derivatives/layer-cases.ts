// Smooth calls of nd.nn and nd.image that between them reach every primitive of their derivatives.

import * as nd from 'stridewise';
import type { Listed } from './listed-cases';

type Draw = (...shapes: number[][]) => Listed[1];

const { nn, image } = nd;
const LAST = { layout: 'NHWC' } as const;

/** Each result goes through a sine, so that a linear layer has a second derivative too. */
export function layerCases(normal: Draw): Listed[] {
  const hidesAll = () => nd.array([[1], [0], [1]]).astype('bool');
  const cases: [(...xs: nd.NDArray[]) => nd.NDArray, Listed[1]][] = [
    [
      (x, values, scale, bias) =>
        nn.linear(x, { values, scale: scale as never }, { bias, activation: 'elu' }),
      normal([2, 3, 4], [5, 4], [5], [5]),
    ],
    [(x, w, bias) => nn.linear(x, w, { bias }), normal([4], [5, 4], [5])],
    [
      (x, w, bias) =>
        nn.conv2d(x, w, { bias, stride: [2, 1], padding: 1, groups: 2, activation: 'gelu' }),
      normal([2, 4, 6, 5], [6, 2, 3, 2], [6]),
    ],
    [
      (x, values, scale) =>
        nn.conv2d(x, { values, scale: scale as never }, { dilation: 2, groups: 5, ...LAST }),
      normal([2, 5, 6, 5], [5, 1, 2, 3], [5]),
    ],
    [
      (x, w, bias) => nn.convTranspose2d(x, w, { bias, stride: 3, padding: 1, groups: 2, ...LAST }),
      normal([2, 3, 2, 4], [4, 3, 3, 4], [6]),
    ],
    [(x) => nn.maxPool2d(x, 3, { stride: 2, padding: 1, ceilMode: true }), normal([2, 3, 6, 5])],
    // Only a third derivative uses the rule of what the second one calls.
    [nd.grad((x: nd.NDArray) => nn.maxPool2d(x, 2).sin().sum()), normal([2, 4, 5])],
    [(x) => nn.avgPool2d(x, 3, { stride: 2, padding: 1, ...LAST }), normal([2, 6, 5, 3])],
    [(x) => nn.adaptiveAvgPool2d(x, [2, 4]), normal([3, 5, 3])],
    [(x, weight, bias) => nn.layerNorm(x, { weight, bias }), normal([2, 3, 4], [3, 4], [3, 4])],
    [(x, weight) => nn.rmsNorm(x, { weight }), normal([3, 4], [4])],
    [(x, weight, bias) => nn.groupNorm(x, 2, { weight, bias }), normal([2, 4, 3], [4], [4])],
    [(x, bias) => nn.groupNorm(x, 2, { bias, ...LAST }), normal([2, 3, 4], [4])],
    [
      (q, k, v, mask) => nn.attention(q, k, v, { mask, causal: true }),
      normal([2, 4, 3, 5], [2, 4, 5], [2, 4, 2], [3, 4]),
    ],
    [(q, k, v) => nn.attention(q, k, v, { mask: hidesAll() }), normal([3, 2], [4, 2], [2, 4, 3])],
    [(x) => image.resize(x, [3, 7], { method: 'bicubic', antialias: true }), normal([5, 4, 2])],
    [(x) => image.resize(x, [3, 7], { method: 'nearest' }), normal([5, 4])],
    [
      (x) => image.resize(x.multiply({ re: 1, im: 2 }).exp(), [3, 7], { method: 'nearest' }).abs(),
      normal([5, 4]),
    ],
    [(x, w) => image.filter(x, w, { mode: 'mirror' }), normal([3, 4, 2], [2, 9])],
    [(x) => image.gaussianBlur(x, [1.5, 0.5]), normal([2, 3, 4, 2])],
  ];
  return cases.map(([fn, inputs]) => [(...xs) => fn(...xs).sin(), inputs]);
}

/** The cases, their gradients, and so on up to that order. */
export function withPullbacks(cases: Listed[], order: number): Listed[] {
  if (order === 0) return cases;
  const pulled = cases.map(([fn, inputs]): Listed => {
    const pull = (...xs: nd.NDArray[]) => {
      const { value, pullback } = nd.vjp((...ys: nd.NDArray[]) => [fn(...ys)].flat(), ...xs);
      return pullback(value);
    };
    return [pull, inputs];
  });
  return [...cases, ...withPullbacks(pulled, order - 1)];
}
