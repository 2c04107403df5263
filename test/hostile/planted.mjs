// Judges calls that have a known fault, to show that each check can fail.

import * as nd from 'stridewise';
import { attempt } from './attempt.mjs';
import { array, list, value } from './recipes.mjs';

const x = array('float64', [3], [1, 2, 3]);
const lazy = { kind: 'trap', how: 'getter', act: 'makeArray', after: 0, inner: list([value(1)]) };

const PLANTED = [
  [x, (given) => given.add(1)],
  [x, (given) => given.absent()],
  [x, (given) => given.fill(0).reshape([7])],
  [{ ...x, memory: 'shared' }, (given) => given.fill(0).reshape([7])],
  [x, () => nd.array([0xa5c396e1b478d2f1n], { dtype: 'uint64' })],
  [lazy, (given) => nd.scope(() => given[0])],
];

const faults = [];
for (const [argument, body] of PLANTED) {
  const target = { name: 'planted', call: (_self, [given]) => body(given) };
  const { fault } = await attempt({ target, args: [argument] });
  faults.push(fault?.split(':')[0] ?? 'none');
}
console.log(JSON.stringify(faults));
