import { join } from 'node:path';
import sharp from 'sharp';
import { loadFixture, useFolder } from '../support';
import { runScript } from '../support/child';

interface Expected {
  shape: number[];
  samples: number[];
  digest: string;
}

const EXAMPLE = join(__dirname, '..', '..', 'examples', 'photo.mjs');
const inFolder = useFolder();
const { tables } = loadFixture<{ photograph: Expected; ramp: Expected }>('photo');

function runExample(...args: string[]): string {
  return runScript(EXAMPLE, { args, env: { FORCE_COLOR: '0' } });
}

function expectNumPyValues(output: string, { shape, samples, digest }: Expected): void {
  expect(output).toContain(`diagonals [${shape.join(', ')}]`);
  const printed = /array\(\[\[([^\]]*)\]/.exec(output)?.[1]?.split(',').map(Number);
  expect(printed).toEqual(samples.map((value) => expect.closeTo(value, 6)));
  expect(output).toContain(`SHA-256: ${digest}`);
}

test("the photograph gives NumPy's values, with the time and the build's details", () => {
  const output = runExample();
  expectNumPyValues(output, tables.photograph);
  expect(output).toMatch(/^Time: [\d.]+ ms$/m);
  expect(output).toMatch(/simd: '\w+'/);
});

test('an image named on the command line is cropped to whole windows', async () => {
  const path = inFolder('ramp.png');
  const pixels = Buffer.from(Array.from({ length: 21 * 35 * 3 }, (_, i) => i % 251));
  await sharp(pixels, { raw: { height: 21, width: 35, channels: 3 } }).toFile(path);
  expectNumPyValues(runExample(path), tables.ramp);
});
