import { join } from 'node:path';
import sharp from 'sharp';
import * as nd from 'stridewise';
import { loadFixture, useFolder } from '../support';
import { runScript } from '../support/child';

const ROOT = join(__dirname, '..', '..');
const inFolder = useFolder();
const { tables } = loadFixture<{ lines: number[][] }>('weather');

/** Where the picture has colour. Text is left out, since fonts differ between machines. */
async function coloured(path: string) {
  const { data, info } = await sharp(path)
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return nd.ptp(nd.asarray(data, { shape: [info.height, info.width, 3] }), 2).greater(40);
}

test("it prints SciPy's figures, and draws the figure that the tutorial shows", async () => {
  const path = inFolder('weather.png');
  const output = runScript(join(ROOT, 'examples', 'weather.mjs'), { args: [path] });
  const printed = output.trimEnd().split('\n');
  expect(printed).toHaveLength(tables.lines.length);
  for (const [index, line] of printed.entries()) {
    const numbers = line.match(/-?\d[\d.]*(e[-+]\d+)?/g).map(Number);
    nd.testing.assertAllclose(numbers, tables.lines[index], { rtol: 1e-5 });
  }

  const [drawn, shown] = await Promise.all([path, join(ROOT, 'docs', 'weather.png')].map(coloured));
  const differing = drawn.notEqual(shown).sum().toNumber();
  expect(differing).toBeLessThan(0.05 * shown.sum().toNumber());
});
