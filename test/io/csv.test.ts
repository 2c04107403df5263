import { readFileSync, writeFileSync } from 'node:fs';
import * as nd from 'stridewise';
import {
  DTYPES,
  expectArray,
  expectRejection,
  isComplex,
  randomDense,
  randomInts,
  toNd,
  useFolder,
} from '../support';

const path = useFolder();

async function read(
  text: string | Buffer,
  options?: nd.LoadCsvOptions<'float64' | 'int64' | 'uint8' | 'float16'>,
): Promise<unknown[]> {
  writeFileSync(path('x.csv'), text);
  const { values, columns } = await nd.loadCsv(path('x.csv'), options);
  return [columns, values.toArray()];
}

const CLEAN = [
  ['a', 'b'],
  [
    [1.5, -2],
    [NaN, 4000],
  ],
];

test.each([
  'a,b\n1.5,-2\n,4000\n',
  '\ufeffa,b\r\n1.5,-2\r\nNA,4e3',
  'a,b\r1.5,-2\rn/a,4E+3\r',
  '"a","b"\r\n"1.5","-2"\n"","4000"\r\n',
  '\n\na , b\n\n 1.5, \u22122\n  \nNaN,4000\n\n,\n',
  'a;b\n1,5;-2\n;4000\n',
  'a,b\n"1,5",-2\n,4000\n',
  'a\tb\n1.5\t-2\n\t4000\n',
  'a|b\n1.5|-2\nnull|4000\n',
  'Results\na,b\n1.5,-2\n,4000\n',
  'Results, by site;\n;\na;b\n1,5;-2\n;4000\n',
  'Results,\nExported,2024-01-05\n\na,b\n1.5,-2\n,4000\n',
  '# a,b\n1.5,-2\n#3,4\n,4000 # note\n',
  '# a b\n 1.5 \t -2\n nan\t4000\n# end\n',
  'sep=;\na;b;\n1.5;-2;\n;4000;\n',
  ',a,b\n,1.5,-2\n,,4000\n',
])('%j reads as the clean file does', async (text) => {
  expect(await read(text)).toEqual(CLEAN);
});

const AMBIGUOUS: [string | Buffer, RegExp, nd.LoadCsvOptions<'float64'>, unknown][] = [
  ['a;b\n1,234;2\n', /line 2, column 1.*decimal/, { decimal: ',' }, [[1.234, 2]]],
  ['a;b\n1.234;2\n', /line 2, column 1.*thousands/, { thousands: '.' }, [[1234, 2]]],
  ['a,b\n0.5,"1,234"\n', /line 2, column 2.*thousands/, { thousands: ',' }, [[0.5, 1234]]],
  ['a;b\n1 234,5;2\n', /line 2, column 1.*thousands/, { thousands: ' ' }, [[1234.5, 2]]],
  ['price\n1,5\n2,5\n', /line 1, column 2.*decimal/, { decimal: ',' }, [[1.5], [2.5]]],
  [
    'a,b\n1,?\n3,4\n',
    /line 2, column 2.*missing/,
    { missing: ['?'] },
    [
      [1, NaN],
      [3, 4],
    ],
  ],
  ['a,b\nkg,m\n3,4\n', /line 2, column 1.*skipRows/, { skipRows: 1 }, [[3, 4]]],
  ['x,2019\n1,2\n', /line 1, column 2.*header/, { header: true }, [[1, 2]]],
  [',0,1\n0,0.5,2\n', /line 1, column 2.*header/, { header: true }, [[0, 0.5, 2]]],
  ['land,1,5\nFR,3,4\n', /line 1, column 1.*header/, { header: true, columns: [1, 2] }, [[3, 4]]],
  [
    'a,b\n1,2\n,\n3,4\n',
    /line 3, column 1.*emptyRows/,
    { emptyRows: 'skip' },
    [
      [1, 2],
      [3, 4],
    ],
  ],
  [
    'k,n\nx,1\ny,2\nTotal,3\n',
    /line 4, column 1.*totals/,
    { columns: ['n'], totals: 'skip' },
    [[1], [2]],
  ],
  ['a\n1\n\n3\n', /line 3, column 1.*emptyRows/, { emptyRows: 'nan' }, [[1], [NaN], [3]]],
  ['a,b\n"x\ny",1\nz,2\n', /line 2, column 1.*columns/, { columns: ['B'] }, [[1], [2]]],
  [
    '1:2\n3:4\n',
    /delimiter/,
    { delimiter: ':' },
    [
      [1, 2],
      [3, 4],
    ],
  ],
  ['a\n9007199254740993\n', /line 2, column 1.*dtype/, { dtype: 'float64' }, [[2 ** 53]]],
  [Buffer.from('°C\n1\n', 'latin1'), /line 1, column 1.*encoding/, { encoding: 'latin1' }, [[1]]],
  [Buffer.from('\ufeffa\n1\n', 'utf16le'), /encoding/, { encoding: 'utf-16le' }, [[1]]],
];

test.each(AMBIGUOUS)(
  'an unclear file names the option that reads it (%#)',
  async (text, message, options, values) => {
    await expectRejection(read(text), 'ERR_ND_FORMAT', message);
    expect((await read(text, options))[1]).toEqual(values);
  },
);

test.each([
  ['a,b\n1,2\n3\n4,5\n', {}, /line 3, column 2/],
  ['a,b\n1\n2,3\n4,5\n', {}, /line 2, column/],
  ['a,b\n1,"2\n3,4\n', {}, /line 2: a quote/],
  ['a,b\n"x\ny",1\nz,0x10\nw,2\n', { columns: [1] }, /line 4, column 2/],
  ['k,n\nx,1\nTotal,1\n', { columns: ['n'] }, /line 3, column 1.*totals/],
  ['k,n,m\nx,#DIV/0!,1\ny,2,3\nz,4,5\n', { columns: ['n'] }, /line 2, column 2/],
  ['a\n1\n256\n', { dtype: 'uint8' }, /line 3, column 1: uint8/],
  ['a\n1.5\n', { dtype: 'int64' }, /line 2, column 1: int64/],
  ['a\nNA\n', { dtype: 'int64' }, /line 2, column 1: int64/],
  ['a\n1e5\n', { dtype: 'float16' }, /line 2, column 1: float16/],
  [`a,b,\n${'1,2,\n'.repeat(500)}1,2,3\n`, {}, /line 502, column 3.*without a name/],
  [`1\n${'1,2\n'.repeat(9)}`, { header: false, delimiter: ',' }, /line 1, column 2.*1 cells/],
  [`${'1,2\n'.repeat(9)}1\n`, { header: false, delimiter: ',' }, /line 10, column 2.*1 cells/],
  [`a,b\n${'1,2\n'.repeat(40_000)}1,x\n`, {}, /line 40002, column 2/],
] as const)('a fault is located (%#)', (text, options, message) =>
  expectRejection(read(text, options), 'ERR_ND_FORMAT', message),
);

test('every spelling of a number gives the nearest float64', async () => {
  const digits = randomInts(6000, 2 ** 31, 1);
  const cells = Array.from({ length: 2000 }, (_, index) => {
    const [head, tail, choice] = digits.subarray(3 * index);
    const all = `${head}${tail}`.slice(0, 1 + (choice % 20));
    const point = Math.min((choice >> 5) % 16, all.length);
    const power = ['', '', `e-${(choice >> 9) % 40}`, 'E+0'][(choice >> 16) % 4];
    return `${['', '-', '+'][choice % 3]}${all.slice(0, point)}.${all.slice(point)}${power}`;
  });
  cells.push('-0', '007', '9007199254740991', '0.9007199254740993', '1e22', '1e-23', '5e-324');
  // Ties between two floats, and their neighbours, with all the digits that 64 bits can hold.
  for (const whole of [2n ** 52n, 2n ** 52n + 1n, 2n ** 53n - 2n]) {
    cells.push(`${whole}.5`, `${whole}.499`, `${whole}.501`, `${whole}.5001`);
  }
  cells.push('9999999999999999999e-27', '1e-27', '1e-28', '0e-25', '18446744073709551616e-4');
  for (const bits of digits.subarray(0, 500)) cells.push((7 / (bits + 1)).toExponential(18));
  const expected = cells.map((cell) => [0.5, Number(cell)]);
  for (const row of ['0.5,#', ' 0.5 , # \r', '0.5,"#"', '0.5\t#', '0.5;#']) {
    const text = cells.map((cell) => row.replace('#', cell)).join('\n');
    const written = row.includes(';') ? text.replaceAll('.', ',') : text;
    expect((await read(written, { header: false }))[1]).toEqual(expected);
  }
});

const USUAL = 'a,b,c,\n1.5,2,3,\n4,5,6,\n';

test.each([
  ['7,,NA,', {}, [7, NaN, NaN]],
  ['7,-999,8,', { missing: ['-999'] }, [7, NaN, 8]],
  ['7,text,8,', { columns: [2, 0, 2] }, [8, 7, 8]],
  ['7, Total ,8,', { columns: [0], totals: 'skip' }, [4]],
  ['7, Total ,8,', { columns: [0] }, /line 4, column 2.*totals/],
  [',,,\n7,8,9,', {}, /line 4, column 1.*emptyRows/],
  ['7,8,9', {}, /line 4, column 4.*3 cells/],
  ['7,8,9,,', {}, /line 4, column 5.*5 cells/],
  ['7,8 8,9,', {}, /line 4, column 2/],
  ['7,.,9,', {}, /line 4, column 2/],
  ['7,8e,9,', {}, /line 4, column 2/],
  ['7,-,9,', {}, /line 4, column 2/],
  ['7,1e999,9,', {}, /line 4, column 2.*out of range/],
  ['7,9007199254740993,9,', {}, /line 4, column 2.*would round/],
  ['7,256,9,', { columns: [1], dtype: 'uint8' }, /line 4, column 2: uint8/],
] as const)('the row %j keeps its meaning after usual ones', async (row, options, outcome) => {
  const reading = read(USUAL + row, options);
  if (outcome instanceof RegExp) await expectRejection(reading, 'ERR_ND_FORMAT', outcome);
  else expect(((await reading)[1] as unknown[]).at(-1)).toEqual(outcome);
});

/** The rows, or the fault, of some lines below two usual ones. */
async function outcomeOf(lines: string[], delimiter: string, options: object): Promise<unknown> {
  const usual = ['a,b,c', '1,0,1', '1.0,0,1'].map((line) => line.replaceAll(',', delimiter));
  return read([...usual, ...lines].join('\n'), { delimiter, skipRows: 0, ...options }).catch(
    (error) => error.message,
  );
}

// biome-ignore format: a table
const ODD_CELLS = [
  '0', '1', '-0', '+1', '1.', '.5', '1e0', '1e-400', '1e00001', '-1', '2', '127', '128', '-128', '-129',
  '255', '256', '32768', '65504', '65519', '65520', '2147483648', '4294967296', '9007199254740991',
  '9007199254740993', '18446744073709551617', '1.003906250001', '1.000488281251', '1e39', '1,5', '1e',
  `0.${'3'.repeat(70)}`, `0.${'0'.repeat(30)}7`, '', ' ', '\t', '\u00a0', ' 1 ', '1\r', 'NA', 'nA', 'NA\0',
  'None', 'inf', 'true', '?', '-999', 'x', 'Total', 'SubTotal:', 'totally', '\u22121', '"1"', '""', '"NA"',
];

test.each(['bool', 'int8', 'uint8', 'int64', 'float16', 'bfloat16', 'float32', 'float64'] as const)(
  'the addon reads a row as the full rules do, in %s',
  async (dtype) => {
    const choices = [{}, { missing: ['?', '-999', 'Total', ' x'] }, { columns: [2, 0] }];
    for (const [index, cell] of ODD_CELLS.entries()) {
      const delimiter = [',', ' ', '\t'][(index + DTYPES.indexOf(dtype)) % 3];
      const line = ['1', cell, '0'].join(delimiter);
      for (const choice of dtype === 'float64' ? choices : choices.slice(0, 1)) {
        const options = { dtype, header: true, ...choice };
        // A line break in quotes takes the whole text away from the addon.
        expect([cell, await outcomeOf([line, line], delimiter, options)]).toEqual([
          cell,
          await outcomeOf([line, line, '"\n"'], delimiter, options),
        ]);
      }
    }
  },
);

test('files without a header, rows or anything', async () => {
  expect(await read('0,1\n2,3\n')).toEqual([
    [],
    [
      [0, 1],
      [2, 3],
    ],
  ]);
  expect(await read('NA,NA\n2,TRUE\n')).toEqual([
    [],
    [
      [NaN, NaN],
      [2, 1],
    ],
  ]);
  expect(await read('a,b\n')).toEqual([['a', 'b'], []]);
  expect(await read('')).toEqual([[], []]);
});

test('quoted line breaks and characters may straddle chunks', async () => {
  const rows = Array.from({ length: 9000 }, (_, row) => `"é大\n\n\n\n\nx",${row}\r\n`);
  const [, values] = await read(`text,n\r\n${rows.join('')}`, { columns: ['n'] });
  expect(values).toEqual(rows.map((_, row) => [row]));
});

test.each(DTYPES.filter((dtype) => !isComplex(dtype)))('%s is written exactly', async (dtype) => {
  const expected = randomDense(dtype, [300, 3]);
  await nd.saveCsv(path('x.tsv'), toNd(expected), { decimal: ',' });
  expectArray((await nd.loadCsv(path('x.tsv'), { dtype: dtype as 'int8' })).values, expected);
});

test.each(['float16', 'bfloat16'] as const)('every %s is written exactly', async (dtype) => {
  const x = nd.frombuffer(
    Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits),
    { dtype },
  );
  await nd.saveCsv(path('x.csv'), x, { columns: ['x'] });
  const { values } = await nd.loadCsv(path('x.csv'), { dtype, emptyRows: 'nan' });
  expect(values.ravel().toArray()).toEqual(x.toArray());
});

test.each([
  [
    'float64',
    [0.1, -1234.5, 1e-6, -1.5e-7, 1e-10, 1e15, 2 ** 53, -0, -Infinity],
    '0.1 -1234.5 0.000001 -1.5e-7 1e-10 1000000000000000 9.007199254740992e+15 -0 -Infinity',
  ],
  [
    'float64',
    [-1.2345678901234567e-6, -2.2250738585072014e-308],
    '-0.0000012345678901234567 -2.2250738585072014e-308',
  ],
  ['float32', [0.1, 16777216, 1 / 3, 3e38, 1e-45], '0.1 16777216 0.33333334 3e+38 1.4013e-45'],
  ['float32', [1091462.25, -333844.125, 2 ** -12], '1091462.3 -333844.13 0.00024414063'],
  ['float16', [128.25, 2 ** -7], '128.3 0.007813'],
  ['bfloat16', [17.25, -0.8125], '17.3 -0.813'],
  ['float16', [0.1, 65504, 1 / 3], '0.1 65504 0.3333'],
  ['int64', [-(2n ** 63n), 0n], '-9223372036854775808 0'],
  ['bool', [true, false], '1 0'],
] as const)('%s is written with few digits (%#)', async (dtype, row, text) => {
  await nd.saveCsv(path('x.csv'), nd.array([row], { dtype }), { delimiter: '→' });
  expect(readFileSync(path('x.csv'), 'utf8')).toBe(`${text.replaceAll(' ', '→')}\n`);
});

test('a float32 whose shortest digits round twice to its neighbour is written exactly', async () => {
  const x = nd.frombuffer(Uint32Array.of(0x15ae43fd, 0x15ae43fe), { dtype: 'float32' });
  await nd.saveCsv(path('x.csv'), x);
  const { values } = await nd.loadCsv(path('x.csv'), { dtype: 'float32' });
  expect(values.ravel().toArray()).toEqual(x.toArray());
});

test('rows longer than a piece of writing keep their ends', async () => {
  const x = nd.arange(3 * 20_001, { dtype: 'int32' }).reshape([20_001, 3]).T;
  await nd.saveCsv(path('x.csv'), x);
  const lines = x.toArray().map((row) => `${row}\n`);
  expect(readFileSync(path('x.csv'), 'utf8')).toBe(lines.join(''));
});

test('a row may have 8 million characters', async () => {
  const options = { columns: [1], delimiter: ',', header: false };
  const rowOf = (length: number): string => `${'x'.repeat(length)},7\n`;
  expect(await read(rowOf(8e6), options)).toEqual([[], [[7]]]);
  await expectRejection(read(rowOf(1e7), options), 'ERR_ND_FORMAT');
});

test('special values are written exactly', async () => {
  const values = [NaN, -0, Infinity, -Infinity, 2 ** 60, 5e-324, Number.MAX_VALUE];
  await nd.saveCsv(path('x.csv'), values);
  expect((await nd.loadCsv(path('x.csv'))).values.ravel().toArray()).toEqual(values);
});

test.each([
  [['=1+1', '@x', "'=y", '-1', '\tz', ' =a']],
  [['2019', '2020']],
  [['NA']],
  [['#x', '# y']],
  [['#N/A']],
  [['x', '']],
  [['a\n# b', '1 # c']],
  [['', 'a;b;c', 'q"q', 'two\r\nlines', ' padded ', "'plain", '大']],
  [['cr\ronly', '__proto__']],
])('the names %j stay text', async (columns) => {
  const x = nd.ones([2, columns.length]);
  await nd.saveCsv(path('x.csv'), x, { columns });
  expect(readFileSync(path('x.csv'), 'utf8')).not.toMatch(/(^|,)"?\s*[=+@-]/);
  const table = await nd.loadCsv(path('x.csv'));
  expect([table.columns, table.values.toArray()]).toEqual([columns, x.toArray()]);
});

test('aborts, and refuses bad arguments', async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort('stop') };
  await expect(read('1\n', options)).rejects.toBe('stop');
  await expectRejection(read('a\n1\n', { columns: ['b'] }), 'ERR_ND_VALUE');
  await expectRejection(read('a\n1\n', { columns: [1] }), 'ERR_ND_INDEX');
  await expectRejection(nd.saveCsv(path('x.csv'), [[1]], { columns: ['a', 'b'] }), 'ERR_ND_SHAPE');
  await expectRejection(nd.saveCsv(path('x.csv'), [[[1]]]), 'ERR_ND_SHAPE');
});
