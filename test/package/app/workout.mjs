// One use of each part of the library that leans on the runtime or the platform.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import * as nd from 'stridewise';

/** Large enough to be split among threads. */
const SIZE = 2 ** 21;

/**
 * @param {nd.NDArray} actual
 * @param {nd.ArrayLike} expected
 */
const assertClose = (actual, expected) =>
  assert.ok(nd.allclose(actual, expected, { atol: 1e-8 }), `${actual} is not ${expected}`);

function kernels() {
  nd.setNumThreads(2);
  const x = nd.arange(SIZE).astype('float64');
  assert.equal(x.multiply(2).sum().toNumber(), SIZE * (SIZE - 1));
  assertClose(x.sin().square().add(x.cos().square()), 1);
  assert.ok(nd.sort(x.roll(12345)).equal(x).all().toNumber());
  assert.throws(() => x.add([1, 2]), { code: 'ERR_ND_SHAPE' });
  assert.throws(() => nd.take(x, [SIZE]), { code: 'ERR_ND_INDEX' });
}

function algebra() {
  assertClose(nd.random.defaultRng(42).random(1), [0.7739560485559633]);
  const a = nd.random.defaultRng(0).standardNormal([300, 300]).add(nd.eye(300).multiply(40));
  const x = nd.arange(600).reshape([300, 2]).divide(600);
  const b = nd.matmul(a, x);
  assertClose(b, a.expandDims(2).multiply(x).sum(1));
  assertClose(nd.linalg.solve(a, b), x);
  assertClose(nd.matmul(a, nd.linalg.inv(a)), nd.eye(300));

  const ticks = nd.arange(1000);
  const wave = ticks.multiply((2 * Math.PI * 7) / 1000).cos();
  assertClose(nd.fft.rfft(wave).abs(), ticks.get(':501').equal(7).multiply(500));
}

async function programs() {
  const x = nd.arange(SIZE).astype('float64');
  const affine = nd.compile((/** @type {nd.NDArray} */ v) => v.multiply(2).add(1));
  assert.equal(affine(x).sum().toNumber(), SIZE ** 2);
  assert.equal((await nd.offload(() => affine(x).sum())).toNumber(), SIZE ** 2);
  await assert.rejects(
    nd.offload(() => nd.take(x, [SIZE])),
    { code: 'ERR_ND_INDEX' },
  );
}

/** @param {string} folder */
async function files(folder) {
  const x = nd.arange(30_000).reshape([10_000, 3]).divide(4);
  const file = (/** @type {string} */ extension) => path.join(folder, `x.${extension}`);
  /** @param {unknown} loaded */
  const assertSame = (loaded) => assert.ok(nd.isNDArray(loaded) && nd.arrayEqual(loaded, x));

  await nd.save(file('npy'), x);
  assertSame(nd.loadSync(file('npy')));
  nd.saveSync(file('safetensors'), { x });
  assertSame((await nd.load(file('safetensors'), { format: 'safetensors' })).x);
  await nd.save(file('npz'), { x }, { compress: true });
  assertSame(nd.loadSync(file('npz'), { format: 'npz' }).x);
  nd.saveSync(file('npz'), { x }, { compress: true });
  assertSame((await nd.load(file('npz'), { format: 'npz' })).x);
  await nd.saveCsv(file('csv'), x, { columns: ['a', 'b', 'c'] });
  assertSame((await nd.loadCsv(file('csv'))).values);
}

export async function workout() {
  nd.scope(kernels);
  nd.scope(algebra);
  await programs();
  const folder = mkdtempSync(path.join(tmpdir(), 'stridewise-'));
  try {
    await files(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
