// The recipes for charts run, and what they draw has the shape of their data.
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import * as nd from 'stridewise';
import { useFolder } from '../support';
import { readPage, runProgram } from './page-program.js';

const page = readPage('plotting');
const inFolder = useFolder();

/** An attribute of each element that one of a chart's marks drew. */
function drawn(chart: string, mark: string, attribute: string): string[] {
  const svg = readFileSync(inFolder(`${chart}.svg`), 'utf8');
  const group = new RegExp(`aria-label="${mark}"[^>]*>(.*?)</g>`).exec(svg)[1];
  return group.match(new RegExp(`(?<= ${attribute}=")[^"]*`, 'g'));
}

/** 1 or -1 if one is the other on another scale, as pixels are of values. */
const correlation = (a, b) => nd.corrcoef(nd.stack([a, b]).astype('float64')).item(0, 1);

const pixelsOf = async (name: string) => {
  const decoder = sharp(inFolder(`${name}.png`)).removeAlpha();
  const { data, info } = await decoder.raw().toBuffer({ resolveWithObject: true });
  return nd.asarray(data, { shape: [info.height, info.width, 3] });
};

test('the command installs the packages that the recipes import', () => {
  expect(page.installed.sort()).toEqual(page.otherPackages.sort());
});

test('the recipes draw their data', async () => {
  const save = "await nd.save('data.npz', { time, swing, hist, correlation, density });";
  expect(runProgram(`${page.program}\n${save}`, inFolder())).toEqual(page.shown);
  const data = await nd.load(inFolder('data.npz'));

  const [path] = drawn('line', 'line', 'd');
  const points = nd.array(path.match(/[\d.]+/g).map(Number), { shape: [200, 2] });
  expect(correlation(points.get(':', 0), data.time)).toBeCloseTo(1, 6);
  expect(correlation(points.get(':', 1), data.swing)).toBeCloseTo(-1, 6);

  const heights = drawn('histogram', 'rect', 'height').map(Number);
  expect(correlation(heights, data.hist)).toBeCloseTo(1, 6);

  const redOverBlue = drawn('heat-map', 'cell', 'fill').map((fill) => {
    const [red, , blue] = fill.match(/\d+/g).map(Number);
    return red - blue;
  });
  expect(correlation(redOverBlue, data.correlation.ravel())).toBeGreaterThan(0.8);

  for (const chart of ['line', 'histogram', 'heat-map']) {
    const coloured = nd.ptp(await pixelsOf(chart), 2).greater(40);
    expect(coloured.sum().toNumber()).toBeGreaterThan(1000);
  }
  const brightness = (await pixelsOf('density')).sum(2).flip({ axis: 0 });
  expect(correlation(brightness.ravel(), data.density.ravel())).toBeGreaterThan(0.95);
});
