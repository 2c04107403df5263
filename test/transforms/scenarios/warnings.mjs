// Does each thing that its arguments name, twice, to an array of 32 MiB unless the name says otherwise.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as nd from 'stridewise';

const LENGTH = 2 ** 22;

const total = nd.compile((x) => x.sum());

/** @type {(length?: number) => nd.NDArray} */
const stored = (length = LENGTH) => nd.zeros(length).set(0, 1);

/** @type {(x: nd.NDArray, meanwhile: () => unknown) => Promise<unknown>} */
function beside(x, meanwhile) {
  const job = nd.offload(() => x.sum());
  meanwhile();
  return job;
}

/** @type {(x: nd.NDArray) => nd.NDArray} */
function exposed(x) {
  void x.get(':1').data;
  return x;
}

/** @type {(x: nd.NDArray, meanwhile: (saving: Promise<void>) => unknown) => Promise<void>} */
async function saving(x, meanwhile) {
  const folder = mkdtempSync(join(tmpdir(), 'stridewise-warnings-'));
  const saved = nd.save(join(folder, 'x.npy'), x);
  await Promise.all([meanwhile(saved), saved]);
  rmSync(folder, { recursive: true });
}

/** @type {Record<string, (x: nd.NDArray) => unknown>} */
const ACTIONS = {
  write: (x) => beside(x, () => x.set(0, 2)),
  largeWrite: (_, x = stored(2 * LENGTH)) => beside(x, () => x.set(':4096', 2)),
  writeBesideSave: (x) => saving(x, () => x.set(0, 2)),
  offloadOfExposed: (x) => beside(exposed(x), () => undefined),
  asyncOfExposed: (x) => total.async(exposed(x)),
  dataBesideJob: (x) => beside(x, () => exposed(x)),

  async mendByAwaiting(x) {
    await total.async(x);
    x.set(0, 2);
    await saving(x, (saved) => saved.then(() => x.set(0, 3)));
  },
  mendBySlicing: (x) => beside(x.get(nd.slice(0, LENGTH - 1)), () => x.set(LENGTH - 1, 2)),
  mendByCopying: (x) => total.async(exposed(x).copy()),
  mendByToTypedArray: (x) => beside(x, () => x.get(':1').toTypedArray()).then(() => total.async(x)),
  small: (_, x = stored(LENGTH - 1)) =>
    beside(x, () => x.set(0, 2)).then(() => total.async(exposed(x))),
  smallPartOfExposed: (x) => total.async(exposed(x).get(':4096')),
  overwrite: (x) => beside(x, () => x.fill(2)),
  deferral: (x) => [x.add(1), x.set(0, 2), x.add(1), x.set(':4096', 2), x.add(1), x.data],
  deferralBesideJob: (x) => beside(x.get(':1'), () => [x.add(1), x.set(1, 2)]),
  compileOfExposed: (x, y = exposed(x)) => nd.compile(() => y.sum())(),
};

for (const name of process.argv.slice(2)) {
  for (let turn = 0; turn < 2; turn++) await ACTIONS[name](stored());
}
