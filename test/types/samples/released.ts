// Programs that treat ops as values. A member, an overload or an option that changes the form of an
// op's result would break them.

import * as nd from 'stridewise';
import { typeOf } from './exact.js';

declare const x: nd.NDArray<'float32'>;
declare const isFirst: boolean;

export let quotient = nd.divide;
quotient = nd.divideNoNan;
export let spacing = nd.linspace;
spacing = nd.logspace;
export let centre = nd.average;
centre = nd.median;
export let total = nd.logsumexp;
total = nd.sum;

export const add: typeof nd.add = (a, b, options) => nd.add(a, b, options);
export const less: typeof nd.less = (a, b, options) => nd.less(a, b, options);
export const where: typeof nd.where = (mask, a, b, options) => nd.where(mask, a, b, options);
export const svd: typeof nd.linalg.svd = (a, options) => nd.linalg.svd(a, options);
export const histogram: typeof nd.histogram = (a, options) => nd.histogram(a, options);
export const quantile: typeof nd.quantile = (a, q, options) => nd.quantile(a, q, options);
export const pad: typeof nd.pad = (...args: Parameters<typeof nd.pad>) => nd.pad(...args) as never;
export const spaced: (start: number, stop: number, num: number) => nd.NDArray = nd.linspace;

declare const averaged: ReturnType<typeof nd.average>;
declare const logOfSum: ReturnType<typeof nd.logsumexp>;
typeOf(averaged).is<nd.NDArray>();
typeOf(logOfSum).is<nd.NDArray>();

typeOf((isFirst ? nd.sum : nd.logsumexp)(x).dtype).is<'float32'>();
typeOf((isFirst ? nd.average : nd.median)(x).dtype).is<'float32'>();
typeOf(nd.logsumexp<typeof x, 'float64'>(x, { out: nd.zeros([]) }).dtype).is<'float64'>();
