import { join } from 'node:path';
import sharp from 'sharp';
import * as nd from 'stridewise';
import { type Dense, loadFixture, toNd, useFolder } from '../support';
import { runScript } from '../support/child';

const EXAMPLE = join(__dirname, '..', '..', 'examples', 'spectrogram.mjs');
const inFolder = useFolder();
const { tables } = loadFixture<{ shape: number[]; step: number; columns: Dense }>('spectrogram');

test("the PNG has NumPy's pixels, but for a few that round the other way", async () => {
  const path = inFolder('out.png');
  runScript(EXAMPLE, { args: [path] });
  const { data, info } = await sharp(path)
    .extractChannel(0)
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect([info.height, info.width]).toEqual(tables.shape);
  const columns = nd.asarray(data, { shape: tables.shape }).get(':', `::${tables.step}`);
  const errors = columns.astype('float64').subtract(toNd(tables.columns)).abs();
  expect(errors.max().toNumber()).toBeLessThanOrEqual(1);
  expect(errors.mean().toNumber()).toBeLessThan(0.005);
});
