// Files for the tests of reading by rows, and ways to watch the calls that reach the file system.

import { writeFileSync } from 'node:fs';
import * as nd from 'stridewise';
import { sameBytes } from '../support';

/** The module itself, on which jest can put spies. */
export const fs: typeof import('node:fs') = require('node:fs');

export const KINDS = ['npy', 'stored', 'deflated', 'safetensors'] as const;
export type Kind = (typeof KINDS)[number];

/** Saves `x` as the only array of a file, named `x`, and returns the file's path. */
export function saveAs(kind: Kind, stem: string, x: nd.NDArray): string {
  const file = `${stem}.${kind === 'stored' || kind === 'deflated' ? 'npz' : kind}`;
  const format = file.split('.').at(-1) as nd.FileFormat;
  const bytes = nd.encode(kind === 'npy' ? x : { x }, format, { compress: kind === 'deflated' });
  writeFileSync(file, bytes);
  return file;
}

export const onlyArray = (loaded: nd.NDArray | Record<string, nd.NDArray>): nd.NDArray =>
  nd.isNDArray(loaded) ? loaded : loaded.x;

export function counting(shape: number[], dtype: nd.DType = 'int32'): nd.NDArray {
  const size = shape.reduce((product, length) => product * length, 1);
  return nd.arange(size).astype(dtype).reshape(shape);
}

export function expectSame(actual: nd.NDArray, expected: nd.NDArray): void {
  const bytesOf = (x: nd.NDArray): Uint8Array => new Uint8Array(x.toTypedArray().buffer);
  expect([actual.dtype, actual.shape]).toEqual([expected.dtype, expected.shape]);
  expect(sameBytes(bytesOf(actual), bytesOf(expected))).toBe(true);
}

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

/** The header of a .npy file, as version 1.0. */
export function npyHeader(descr: string, shape: number[], order: 'C' | 'F' = 'C'): Buffer {
  const isFortran = order === 'F' ? 'True' : 'False';
  const text = `{'descr': '${descr}', 'fortran_order': ${isFortran}, 'shape': (${shape},)}`;
  return Buffer.from(`\x93NUMPY\x01\0\x76\0${text.padEnd(117)}\n`, 'latin1');
}

/** Counts the descriptors that the asynchronous calls open from now on, less those they close. */
export function countOpenFiles(): () => number {
  const { open } = fs;
  let opened = 0;
  jest.spyOn(fs, 'open').mockImplementation((...args: unknown[]) => {
    const done = args.pop() as (error: unknown, fd: number) => void;
    Reflect.apply(open, fs, [
      ...args,
      (error: unknown, fd: number) => {
        if (!error) opened++;
        done(error, fd);
      },
    ]);
  });
  const close = jest.spyOn(fs, 'close');
  return () => opened - close.mock.calls.length;
}
