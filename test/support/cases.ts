// Samples of the fixtures' cases, for tests that run every op in another way than eagerly.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as nd from 'stridewise';
import { call, callMethod } from './call';
import { Dense } from './dense';
import { type Case, loadFixture, mapDeep } from './fixture';
import { toDense, toNd } from './layouts';

export type Operands = [args: unknown[], options: Record<string, unknown>];

function sample(cases: readonly Case[], most: number): Case[] {
  const byOp = new Map<string, Case[]>(cases.map(({ op }) => [op, []]));
  for (const c of cases) byOp.get(c.op)?.push(c);
  return [...byOp.values()].flatMap((all) => {
    const count = Math.min(all.length, most);
    return Array.from({ length: count }, (_, i) => all[Math.floor((i * all.length) / count)]);
  });
}

/** Each family with that many cases of each op, unless CASES_PER_OP says otherwise. */
export function sampleFamilies(usual: number): [family: string, cases: Case[]][] {
  const most = Number(process.env.CASES_PER_OP ?? usual);
  return readdirSync(join(__dirname, '..', 'fixtures'))
    .filter((name) => name.endsWith('.json.gz'))
    .map((name) => name.slice(0, -'.json.gz'.length))
    .map((family): [string, Case[]] => [family, sample(loadFixture(family).cases, most)])
    .filter(([, cases]) => cases.length > 0);
}

export function invoke(c: Case, [args, options]: Operands): unknown {
  const all = Object.keys(options).length > 0 ? [...args, options] : args;
  return c.form === 'method' ? callMethod(all[0], c.op, ...all.slice(1)) : call(c.op, ...all);
}

export function operandsOf(c: Case, convert: (x: Dense) => unknown = toNd): Operands {
  return mapDeep([c.args, c.options], (x) =>
    x instanceof Dense ? convert(x) : undefined,
  ) as never;
}

/** Arrays become `Dense`, and a lazy sequence a list. */
export function settle(value: unknown): unknown {
  return mapDeep(value, (item) => (nd.isNDArray(item) ? toDense(item) : undefined));
}

export function unlazy(value: unknown): unknown {
  const isLazy = typeof value === 'object' && value !== null && Symbol.iterator in value;
  const isData = nd.isNDArray(value) || ArrayBuffer.isView(value);
  return isLazy && !isData ? [...(value as Iterable<unknown>)] : value;
}
