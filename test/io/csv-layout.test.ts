import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import * as nd from 'stridewise';
import { expectRejection, useFolder } from '../support';

type Options = nd.LoadCsvOptions<'float64'>;

const path = useFolder();

/** The names, and then the rows, as in `a b / 1 2 / 3 4`. */
async function read(text: string, options?: Options): Promise<string> {
  writeFileSync(path('x.csv'), text);
  const { values, columns } = await nd.loadCsv(path('x.csv'), options);
  const rows = [columns, ...(values.toArray() as number[][])];
  return rows.map((row) => row.join(' ')).join(' / ');
}

/** Each case is a file, options, and what it reads as or the message that it throws. */
function testFiles(cases: [string, Options, string | RegExp][]): void {
  test.each(cases)('%j with %j', async (text, options, outcome) => {
    if (typeof outcome === 'string') expect(await read(text, options)).toBe(outcome);
    else await expectRejection(read(text, options), 'ERR_ND_FORMAT', outcome);
  });
}

const DATES = '2021-03-01,\n2021-03-02,8.5\n2021-03-03,9';
const FARES =
  '"","code","fare"\n"0","AB 17","7.25"\n"1","3301","8.5"\n"2","3302","9"\n"3","3303","12"';

describe('a row that could be data is kept, or throws', () => {
  // biome-ignore format: a table
  testFiles([
    [DATES, { columns: [1] }, ' / NaN / 8.5 / 9'],
    [`day,v\n${DATES}`, { columns: [1] }, 'v / NaN / 8.5 / 9'],
    [`Sales,\nday,v\n\n${DATES}`, { columns: ['v'] }, 'v / NaN / 8.5 / 9'],
    ['2021-03-01,\n2021-03-02,NA', { columns: [1] }, ' / NaN / NaN'],
    ['k,v\nann,NA\nbob,2', { columns: [1] }, 'v / NaN / 2'],
    ['ann,\nbob,2\ncy,3', { columns: [1] }, /line 1, column 1.*header/],
    ['ann,\nbob,2\ncy,3', { columns: [1], header: false }, ' / NaN / 2 / 3'],
    ['2021-03-01,none yet\n2021-03-02,8', { columns: [1] }, /line 1.*'none yet'.*header/],
    [FARES, { columns: [2] }, 'fare / 7.25 / 8.5 / 9 / 12'],
    [FARES.slice(FARES.indexOf('\n') + 1), { columns: [2] }, /line 1.*'AB 17'.*header/],
    [',v\nann,none yet\nbob,2', { columns: [1] }, /line 2, column 2: 'none yet'/],
    ['"1,5","2,5"\n3,"4,5"', {}, ' / 1.5 2.5 / 3 4.5'],
    ['#N/A\n# note\n1', {}, ' / NaN / 1'],
    ['#f00,1\n# odd, this\nred,2', { columns: [1] }, /line 1, column 1.*header/],
    ['# a,b\n"1","2"', {}, 'a b / 1 2'],
    ['Sales,today\n\nk,\nann,2', { columns: [1] }, /line 1, column 1.*skipRows to 1 or 0/],
    ['Sales,today\n\nk,\nann,2', { columns: [1], header: true }, /line 1.*skipRows to 1 or 0/],
    ['Sales,today\n\nk,\nann,2', { columns: [1], header: true, skipRows: 1 }, ' / 2'],
    ['k,v\n\nann,\nbob,2', { columns: [1], skipRows: 0 }, 'v / NaN / 2'],
    ['k,v\n\nann,\nbob,2', { columns: ['v'] }, 'v / NaN / 2'],
    ['# by me, today\n\nk,\nann,2', { columns: [1] }, /line 1, column 1.*skipRows to 1 or 0/],
    ['v,\n2.5,s0\n3.5,s1', { columns: [0] }, 'v / 2.5 / 3.5'],
    ['# t v\n1,2\n3,4', { header: true }, /line 1, column 1.*skipRows to 1 or 0/],
    ['# t v\n1,2\n3,4', { header: true, skipRows: 0 }, 't v / 1 2 / 3 4'],
    ['# t v\n1,2\n3,4', { columns: ['v'] }, 'v / 2 / 4'],
    ['?\n1\n2', {}, /line 1, column 1: '\?'.*missing/],
    ['Sales,,\nland,2019,2020\nFR,1,2', { columns: [1] }, /line 1, column 1.*header/],
    ['Sales,,\n2019,2020,2021\n1,2,3', {}, /line 1, column 1.*skipRows to 1 or 0/],
  ]);
});

describe('an option is final', () => {
  // biome-ignore format: a table
  testFiles([
    [FARES, { columns: [2], header: true }, 'fare / 7.25 / 8.5 / 9 / 12'],
    [FARES.replaceAll('"', ''), { columns: [2], header: true }, 'fare / 7.25 / 8.5 / 9 / 12'],
    ['k,c,v\nann,AB,\nbob,1,2', { columns: [2], header: true }, 'v / NaN / 2'],
    [DATES, { columns: [1], header: true }, ' / 8.5 / 9'],
    ['v,\n1,\n2,', { header: true }, 'v / 1 / 2'],
    ['price\n1,5\n2,5', { header: true }, /line 1, column 2.*decimal/],
    ['1,2\n3,4', { header: true }, '1 2 / 3 4'],
    ['Sales,,\nland,2019,2020\nFR,1,2', { columns: [1], header: true }, '2019 / 1'],
    ['Sales,,\nsize,10,20\nS,1,2', { columns: ['10'] }, '10 / 1'],
    ['Sales,today\nid,2020,2021\n7,1,2', { columns: ['2020'] }, '2020 / 1'],
    ['v,\n1,2\n3,4', { header: true }, /line 1, column 1.*skipRows to 1 or 0/],
    ['v,\n1,2\n3,4', { header: true, skipRows: 0 }, 'v  / 1 2 / 3 4'],
    ['a,b\n1,2', { header: false }, /line 1, column 1: 'a'/],
    ['# a,b\n1,2', { header: false }, ' / 1 2'],
    ['# Annual sales\n2019,2020\n1,2', { header: true }, '2019 2020 / 1 2'],
  ]);
});

describe("a spreadsheet's error is a cell", () => {
  const errors = ['#DIV/0!', '#VALUE!', '#REF!', '#NAME?', '#WERT!', '#¡NUM!', '#NV', '#####'];
  testFiles(
    errors.flatMap((error): Parameters<typeof testFiles>[0] => [
      [`a,b\n${error},1\n2,3`, {}, /line 2, column 1: .* is a spreadsheet's error/],
      [`a,b\n1,${error}\n2,3`, { comments: '#' }, /line 2, column 2: .* is a spreadsheet's error/],
      [`${error},${error}\n2,3`, {}, /line 1, column 1: .* is a spreadsheet's error/],
      [`a,b\n${error},1\n2,3`, { missing: [error] }, 'a b / NaN 1 / 2 3'],
    ]),
  );
});

describe('comments', () => {
  // biome-ignore format: a table
  testFiles([
    ['t,v\n1,10\n#2,999\n3,30', { columns: ['v'] }, 'v / 10 / 30'],
    ['t,v\n1,10\n#2,999\n3,30', { columns: ['v'], comments: false }, 'v / 10 / 999 / 30'],
    ['t,v\n2021-03-01 10:00,1\n#2021-03-02 10:00,999', { columns: ['v'] }, 'v / 1'],
    ['# t,v\n#1,999\n  # a "note\n2,20', { columns: [1] }, ' / 20'],
    ['# t,v\n#1,999\n# -----\n2,20', {}, 't v / 2 20'],
    ['# t,v\n1,2', { columns: ['# t'] }, 't / 1'],
    ['# t,v\n1,2', { header: true }, 't v / 1 2'],
    ['# by me, today\nt,v\n# first, run\n1,2\n########\n#', {}, 't v / 1 2'],
    ['# seed, 42\nk,v\nann,1\n# odd, this\n#note\nbob,2', { columns: [1] }, 'v / 1 / 2'],
    ['# note\n\n1\n# between\n2\n# end\n', {}, 'note / 1 / 2'],
    ['# note\n1,2\n# note\n3,x', {}, /line 4, column 2/],
    ['# Annual sales\nland,2019\nFR,1', { columns: [1] }, /line 1.*skipRows to 1 or 0/],
    ['# Annual sales\nland,2019\nFR,1', { columns: [1], header: true }, '2019 / 1'],
    ['1,2 # a, "b\n3,4#c\n5,nan\t# d', {}, ' / 1 2 / 3 4 / 5 NaN'],
    ['1 2 # a b\n3 4\n5 6 #c', {}, ' / 1 2 / 3 4 / 5 6'],
    ['1,2\n#N/A,3 # a', {}, ' / 1 2 / NaN 3'],
    ['1 2 #a\n3 4 #b', { comments: '#' }, ' / 1 2 / 3 4'],
    ['%t,v\n1,2 % a\n%3,4', { comments: '%' }, 't v / 1 2'],
    ['k,v\nann,1\n#bob,2', { columns: [1], comments: '#' }, 'v / 1'],
    ['1#2\n3#4', { delimiter: '#' }, ' / 1 2 / 3 4'],
  ]);

  test('any number of them may lie anywhere', async () => {
    const many = '#2,"999\n'.repeat(30_000);
    expect(await read(`${many}t,v\n${many}1,10\n${many}3,30\n${many}`)).toBe('t v / 1 10 / 3 30');
  });

  test.each([true, 7, ' ', '1', '-', '"', 'a\nb', ';'])('the mark %j is refused', (comments) =>
    expectRejection(read('1', { comments, delimiter: ';' } as Options), 'ERR_ND_ARGUMENT'),
  );
});

describe('a # in a cell stays', () => {
  // biome-ignore format: a table
  testFiles([
    ['a,b\n#N/A,1\n2,#n/a', {}, 'a b / NaN 1 / 2 NaN'],
    ['#N/A 1\n2 #N/A', { comments: '#' }, ' / NaN 1 / 2 NaN'],
    ['a,b\n1,2\n#?,3', { missing: ['#?'] }, 'a b / 1 2 / NaN 3'],
    ['n,at,v\n1,Apt #4,5\n2,12 #4,6\n3,#7,7', { columns: ['v'] }, 'v / 5 / 6 / 7'],
    ['c,v\n#ff0000,1\n#000000,2', { columns: ['v'] }, 'v / 1 / 2'],
    ['c;v\nred;1\n#000000;2\n# of cars;3', { columns: ['v'] }, 'v / 1 / 2 / 3'],
    ['at,v\n5 #6,1\n12 Elm St,2\n#4 Elm St,3', { columns: ['v'] }, 'v / 1 / 2 / 3'],
    ['#ff0000,1\n#000000,2', { columns: [1], header: false }, ' / 1 / 2'],
    ['x c v\n1 #ff0000 2\n3 #000000 4', { columns: ['v'] }, 'v / 2 / 4'],
    ['n,s\n1,"a\n# b"\n"#2",c\n3,"4 # d"', { columns: [0], missing: ['#2'] }, 'n / 1 / NaN / 3'],
    ['#,x,y\n1,2,3', {}, '# x y / 1 2 3'],
    ['Exported,3\n\n#id,x\n1,2', {}, '#id x / 1 2'],
    ['Sales,\n#id,x\nann,2', { columns: ['x'] }, 'x / 2'],
    ['#id,x\n1,2', {}, '#id x / 1 2'],
    ['#id,x\nann,2', { columns: ['x'] }, 'x / 2'],
    ['#t v\n1 2', { columns: ['t'] }, '#t / 1'],
  ]);
});

describe('spaces and tabs', () => {
  // biome-ignore format: a table
  testFiles([
    ['  t    v\n  1  2.5\n 30 \t -4\n', {}, 't v / 1 2.5 / 30 -4'],
    ['1\t\t2\n1000\t3\n1\t\t4', {}, ' / 1 2 / 1000 3 / 1 4'],
    ['1\t2 3\n4 5\t6', {}, ' / 1 2 3 / 4 5 6'],
    ['"a b"\t"c"\n1 2', { delimiter: ' ' }, 'a b c / 1 2'],
    ['1\t\t2\n3\t\t4', {}, ' / 1 NaN 2 / 3 NaN 4'],
    ['555 0100\t1\n555 0101\t2', { columns: [1] }, ' / 1 / 2'],
    ['1 234\t5\n2 345\t6', {}, /line 1, column 1.*thousands/],
    ['1 000\n2 500', {}, /line 1, column 2.*thousands/],
    ['1 000\n2 500', { thousands: ' ' }, ' / 1000 / 2500'],
    ['Run 1\n5', {}, 'Run 1 / 5'],
    ['1 2\n3 4\n5', {}, /line 3, column 2.*1 cells/],
  ]);
});

test('20,000 columns are found by name', async () => {
  const indices = Array.from({ length: 20_000 }, (_, index) => index);
  const columns = indices.map((index) => `C ${index}`).reverse();
  writeFileSync(path('x.csv'), `${indices.map((index) => `c_${index}`)}\n${indices}`);
  const { values } = await nd.loadCsv(path('x.csv'), { columns });
  expect(values.toArray()).toEqual([indices.reverse()]);
});

test("a file loads without the globals that Jest's jsdom lacks", () => {
  writeFileSync(path('x.csv'), `${'x'.repeat(1000)},1\n`.repeat(10_000));
  const script = `
    delete globalThis.TextDecoder;
    delete globalThis.setImmediate;
    require('stridewise').loadCsv(${JSON.stringify(path('x.csv'))}, { columns: [1] })
      .then(({ values }) => console.log(values.sum().item()));`;
  const options = { cwd: __dirname, encoding: 'utf8' } as const;
  expect(execFileSync(process.execPath, ['-e', script], options)).toBe('10000\n');
});
