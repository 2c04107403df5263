import { join } from 'node:path';
import sharp, { type Sharp } from 'sharp';
import * as nd from 'stridewise';
import { type Dense, loadFixture, toNd, useFolder } from '../support';
import { runScript } from '../support/child';

interface Crop {
  scale: number;
  image: Dense;
  /** TensorFlow.js's answer before rounding, in 256ths of a level. */
  enlarged: Dense;
}

const EXAMPLE = join(__dirname, '..', '..', 'examples', 'upscale.mjs');
const inFolder = useFolder();
const { crops } = loadFixture<{ crops: Crop[] }>('upscale').tables;
const [crop] = crops;

function toSharp({ bytes, shape: [height, width] }: Dense): Sharp {
  return sharp(bytes, { raw: { height, width, channels: 3 } });
}

async function upscale(image: Sharp, ...args: string[]) {
  const [source, out] = [inFolder('in.png'), inFolder('out.png')];
  await image.toFile(source);
  const report = runScript(EXAMPLE, { args: [source, '--out', out, ...args] });
  const { data, info } = await sharp(out).raw().toBuffer({ resolveWithObject: true });
  return { report, pixels: nd.asarray(data, { shape: [info.height, info.width, info.channels] }) };
}

/** Each pixel is the nearest level, or either neighbour within 0.01 of a tie. */
function expectRounded(pixels: nd.NDArray, { enlarged }: Crop): void {
  expect(pixels.shape).toEqual(enlarged.shape);
  nd.testing.assertAllclose(pixels, toNd(enlarged).divide(256), { rtol: 0, atol: 0.51 });
}

test.each(crops)("at a scale of $scale, the PNG has TensorFlow.js's pixels", async (each) => {
  const { pixels } = await upscale(toSharp(each.image), '--scale', String(each.scale));
  expectRounded(pixels, each);
});

test('tiles leave no seams', async () => {
  const whole = await upscale(toSharp(crop.image));
  const tiled = await upscale(toSharp(crop.image), '--tile', '12');
  expectRounded(tiled.pixels, crop);
  nd.testing.assertArrayEqual(tiled.pixels, whole.pixels);
  expect(tiled.report).toMatch(/^Enlarged 45×37 to 90×74, in .*\nTime: \d+ ms\nEvent-loop delay/);
});

test('an image with alpha, stored on its side, gives the same pixels', async () => {
  const turned = toSharp(crop.image).ensureAlpha().rotate(-90).withMetadata({ orientation: 6 });
  expectRounded((await upscale(turned)).pixels, crop);
});

test('a grey image of 16 bits gives an RGB one', async () => {
  const { pixels } = await upscale(toSharp(crop.image).toColourspace('grey16'));
  expect(pixels.shape).toEqual(crop.enlarged.shape);
  const brightness = toNd(crop.image).mean().toNumber();
  expect(Math.abs(pixels.mean().toNumber() - brightness)).toBeLessThan(10);
});

test.each([
  ['--scale', '5', '--scale must be 2, 3, 4 or 8'],
  ['--tile', '0', '--tile must be a positive integer'],
])('%s %s is refused', (flag, value, message) => {
  expect(() => runScript(EXAMPLE, { args: [flag, value] })).toThrow(`RangeError: ${message}`);
});
