// Calls a function as a line of the reference says to, on arguments for which its options matter.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as nd from 'stridewise';
import type { Usage } from './reference-pages.js';
import { type Arguments, type SpecialCalls, sample } from './special-calls.js';

/** An optimiser's options show only in its steps. The gradients shrink, so that `amsgrad` matters. */
function takeSteps(optimizer: nd.optim.Optimizer): void {
  for (const size of [1, 1e-3, 1e-6]) optimizer.step(sample([3]).multiply(size));
}

/** Arguments by the name of their parameter. Any other is a `[3, 3, 3]` array, or 2. */
const USUAL: Arguments = {
  arrays: () => [sample([3, 3, 3]), sample([3, 3, 3], 2)],
  condition: () => [true, false, true],
  dims: () => [0],
  dtype: 'float64',
  fn: () => () => nd.ones(2),
  format: 'npz',
  from: 'float32',
  ids: () => [0, 2, 2],
  indices: () => [2, 0],
  indicesOrSections: 3,
  kth: 1,
  max: 2,
  min: 1,
  num: 4,
  op: 'add',
  padWidth: 2,
  q: 0.3,
  shape: () => [3, 9],
  shift: 1,
  start: 1,
  stop: 5,
  subscripts: 'ijk,ijk',
  to: 'float64',
  value: 7,
  values: () => sample([3, 3, 3], 3),
};

const FOLDER = join(__dirname, 'calls');
const SPECIAL: SpecialCalls = readdirSync(FOLDER).flatMap(
  (file) => require(join(FOLDER, file)).CALLS,
);

/**
 * New arguments for a function, and the call that passes them with `options` last.
 * @param option The option that the call is about, if any.
 */
export function prepareCall(usage: Usage, options: object, option = '') {
  const keys = [usage.path, `${usage.path} ${option}`];
  const special = SPECIAL.filter(([pattern]) => keys.some((key) => pattern.test(key)));
  const given = Object.assign({ ...USUAL }, ...special.map(([, values]) => values));
  const make = (name: string, type: string, seed: number): unknown => {
    const value = given[name] ?? (type.includes('Array') ? sample([3, 3, 3], seed) : 2);
    return typeof value === 'function' ? value() : value;
  };
  const inputs = (usage.parameters ?? []).flatMap(({ name, type }, at) => {
    if (type === '') return [];
    if (!name.startsWith('...')) return [make(name, type, at + 2)];
    return (given[name]?.() as unknown[] | undefined) ?? [1, 2].map((seed) => make('', type, seed));
  });

  const names = usage.path.split('.');
  let owner: object = nd;
  if (usage.receiver === 'rng') owner = nd.random.defaultRng(1);
  else if (usage.receiver !== 'nd') owner = nd.asarray(make(usage.receiver, 'NDArray', 1) as never);
  for (const name of names.slice(0, -1)) owner = Reflect.get(owner, name);
  const run = () => {
    const all = { ...given.options, ...options };
    const result = Reflect.get(owner, names[names.length - 1]).call(owner, ...inputs, all);
    if (names[0] === 'optim') return takeSteps(result);
    return given.callWith ? result(...given.callWith) : result;
  };
  return { inputs: [owner, ...inputs], run };
}
