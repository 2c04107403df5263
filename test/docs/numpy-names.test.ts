// Each of NumPy's names is here, or is in one of the manual's two tables of those that are not.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as nd from 'stridewise';
import { DTYPES, loadFixture } from '../support';

const { names } = loadFixture<{ names: string[] }>('numpy_names').tables;
const page = readFileSync(path.join(__dirname, '../../docs/coming-from-numpy.md'), 'utf8');

function namesIn(heading: string, column: number): string[] {
  const section = page.split(/^## /m).find((text) => text.startsWith(heading));
  const cells = section.match(/^\|.*/gm).map((row) => row.split('|')[column + 1]);
  return cells.flatMap((cell) => cell.match(/`[^`]*`/g) ?? []).map((code) => code.slice(1, -1));
}

/** The page says that a dtype is a string, and that `np.random.normal` is a generator's method. */
const OWNERS = {
  '': [nd, Object.fromEntries(DTYPES.map((dtype) => [dtype, true]))],
  fft: [nd.fft],
  linalg: [nd.linalg],
  random: [nd.random, nd.random.defaultRng(0)],
  ndarray: [nd.zeros(1)],
};

function isHere(name: string): boolean {
  const [member, space = ''] = name.split('.').reverse();
  const ours = member.replace(/^ix_$/, 'ix').replace(/_(\w)/g, (_, letter) => letter.toUpperCase());
  const spelt = ours.replace('Printoptions', 'PrintOptions');
  return OWNERS[space].some((owner) => spelt in owner);
}

test('the tables list the names that are not here, once each, and no others', () => {
  const listed = [...namesIn('Done another way', 0), ...namesIn('Absent', 1)];
  expect(listed.sort()).toEqual(names.filter((name) => !isHere(name)).sort());
});
