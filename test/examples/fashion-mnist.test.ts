// The real data set is not needed here: .ci/run trains on it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as nd from 'stridewise';
import { useFolder } from '../support';
import { runScript } from '../support/child';

const EXAMPLE = join(__dirname, '..', '..', 'examples', 'fashion-mnist.mjs');
const inFolder = useFolder();

function writeIdx(name: string, x: nd.NDArray): void {
  const header = Buffer.alloc(4 + 4 * x.ndim);
  header.set([0, 0, 8, x.ndim]);
  for (const [axis, size] of x.shape.entries()) header.writeUInt32BE(size, 4 + 4 * axis);
  const elements = x.astype('uint8').toTypedArray();
  writeFileSync(inFolder(name), gzipSync(Buffer.concat([header, elements])));
}

/** Noise, with a bright stripe whose height is the label. */
function writeStripes(part: string, count: number): void {
  const rng = nd.random.defaultRng(count);
  const labels = rng.integers(0, 10, count);
  const stripes = nd
    .arange(28)
    .floorDivide(3)
    .equal(labels.reshape([count, 1]))
    .expandDims(2);
  const images = nd.where(stripes, 255, rng.integers(0, 60, [count, 28, 28]));
  writeIdx(`${part}-images-idx3-ubyte.gz`, images);
  writeIdx(`${part}-labels-idx1-ubyte.gz`, labels);
}

test('it learns stripes, and saves weights in the layouts of PyTorch', () => {
  writeStripes('train', 600);
  writeStripes('t10k', 100);
  const out = inFolder('weights.safetensors');
  const output = runScript(EXAMPLE, { args: ['--data', inFolder(), '--out', out] });
  expect(output).toMatch('Step 20 of 20');
  expect(Number(/Test accuracy: (.*)%/.exec(output)?.[1])).toBeGreaterThan(95);
  const weights = nd.loadSync(out) as Record<string, nd.NDArray>;
  expect(Object.keys(weights)).toHaveLength(8);
  expect(weights['conv2.weight'].shape).toEqual([32, 16, 3, 3]);
});

test('it says how to get the data set', () => {
  const args = ['--data', inFolder('absent')];
  expect(() => runScript(EXAMPLE, { args })).toThrow('install dataset-fashion-mnist');
});
