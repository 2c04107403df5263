import { inspect } from 'node:util';
import * as nd from 'stridewise';

const contents = (html: string, tag: string) =>
  Array.from(html.matchAll(new RegExp(`<(${tag})>(.*?)</\\1>`, 'g')), (match) => match[2].trim());

function read(x: nd.NDArray) {
  const html = x._toHtml();
  const rows = contents(html, 'tr').map((row) => contents(row, 't[hd]'));
  return { caption: contents(html, 'caption')[0], rows };
}

test('a matrix has its indices as headers, and its dtype and shape as the caption', () => {
  expect(read(nd.array([1, -2.5, NaN, 4, 5, 6], { dtype: 'float32', shape: [2, 3] }).T)).toEqual({
    caption: 'float32 [3, 2]',
    rows: [
      ['', '0', '1'],
      ['0', '1.', '4.'],
      ['1', '-2.5', '5.'],
      ['2', 'NaN', '6.'],
    ],
  });
});

test.each([
  ['rank 0', nd.array(true), [['true']]],
  [
    'rank 1',
    nd.array([7n, 8n]),
    [
      ['0', '1'],
      ['7', '8'],
    ],
  ],
  ['no elements', nd.zeros([1e9, 0]), []],
])('%s', (_, x, rows) => {
  expect(read(x).rows).toEqual(rows);
});

test('the leading axes of a higher rank label the rows together', () => {
  const { rows } = read(nd.arange(4n).reshape([2, 2, 1]));
  expect(rows.map((row) => row.join('|'))).toEqual(['|0', '0, 0|0', '0, 1|1', '1, 0|2', '1, 1|3']);
});

test('a large array is summarised as the print options say', () => {
  const before = nd.getPrintOptions();
  nd.setPrintOptions({ edgeitems: 1, precision: 1 });
  const { rows } = read(nd.arange(2000).divide(3).add(10).reshape([50, 40]));
  nd.setPrintOptions(before);
  expect(rows).toEqual([
    ['', '0', '⋯', '39'],
    ['0', '10.', '⋯', '23.'],
    ['⋮', '⋮', '⋮', '⋮'],
    ['49', '663.3', '⋯', '676.3'],
  ]);
});

test("Deno's kernel gets the table and the text", () => {
  const x = nd.eye(2);
  expect(x[Symbol.for('Jupyter.display')]()).toEqual({
    'text/html': x._toHtml(),
    'text/plain': inspect(x),
  });
});
