import { join } from 'node:path';
import { loadFixture } from '../support';
import { runScript } from '../support/child';

const EXAMPLE = join(__dirname, '..', '..', 'examples', 'pca-kmeans.mjs');
const { tables } = loadFixture<{ lines: Record<string, number[]> }>('pca_kmeans');

test('the components and the clusters agree with NumPy', () => {
  const output = runScript(EXAMPLE);
  for (const [name, values] of Object.entries(tables.lines)) {
    const printed = new RegExp(`^${name}: (.*)$`, 'm').exec(output)?.[1].split(',').map(Number);
    const digits = name === 'Inertia' ? 3 : 7;
    expect(printed).toEqual(values.map((value) => expect.closeTo(value, digits)));
  }
});
