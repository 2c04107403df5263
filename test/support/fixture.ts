// Reads what scripts/fixtures/recorder.py wrote.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Tolerance } from './compare';
import { Dense, type DType } from './dense';

/** Arrays, at any depth of `args`, `options` and `expected`, are `Dense`. */
export interface Case {
  op: string;
  form: 'function' | 'method' | 'both';
  out: boolean;
  result: 'new' | 'view' | 'any';
  args: unknown[];
  options: Record<string, unknown>;
  expected?: unknown;
  tolerance?: Tolerance;
  grid?: boolean;
  error?: `ERR_ND_${string}`;
}

export interface Fixture<Tables> {
  cases: Case[];
  tables: Tables;
}

/** Copies nested lists and records, with `replace`'s answer wherever it has one. */
export function mapDeep(value: unknown, replace: (item: object) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapDeep(item, replace));
  return (
    replace(value) ??
    Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapDeep(item, replace)]))
  );
}

export function loadFixture<Tables = unknown>(family: string): Fixture<Tables> {
  const file = readFileSync(join(__dirname, '..', 'fixtures', `${family}.json.gz`));
  const { arrays, ...content } = JSON.parse(gunzipSync(file).toString());
  const pool = (arrays as [DType, number[], string][]).map(
    ([dtype, shape, hex]) => new Dense(dtype, shape, new Uint8Array(Buffer.from(hex, 'hex'))),
  );
  return mapDeep(content, (item) => {
    if ('$array' in item) return pool[item.$array as number];
    if ('$bigint' in item) return BigInt(item.$bigint as string);
    return '$number' in item ? Number(item.$number) : undefined;
  }) as Fixture<Tables>;
}
