import * as nd from 'stridewise';
import { call, DTYPES } from '../support';
import { compile } from './compile';

/** One op for each rule that changes the common dtype, and one that keeps it. */
const OPS = ['add', 'divide', 'floorDivide', 'arctan2'];

interface Operand {
  source: string;
  value: unknown;
}

const ARRAYS: Operand[] = DTYPES.map((dtype) => ({
  source: `arrays.${dtype}`,
  value: nd.ones([1], { dtype }),
}));
const SCALARS: Operand[] = [
  { source: 'true', value: true },
  { source: '2', value: 2 },
  { source: '2n', value: 2n },
  { source: '0.5', value: 0.5 },
  { source: '{ re: 1, im: 2 }', value: { re: 1, im: 2 } },
];

/** The dtype that the op gives at run time, or undefined if it refuses these dtypes. */
function dtypeOf(op: string, a: Operand, b: Operand): string | undefined {
  try {
    return (call(op, a.value, b.value) as nd.NDArray).dtype;
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_ND_DTYPE') return undefined;
    throw error;
  }
}

/** A program that compiles only if the types agree with the run time on every pair of operands. */
function promotionProgram(op: string): string {
  const operands = [...ARRAYS, ...SCALARS];
  const checks = operands.flatMap((a) =>
    operands.flatMap((b) => {
      const dtype = dtypeOf(op, a, b);
      const expression = `nd.${op}(${a.source}, ${b.source})`;
      return dtype ? [`typeOf(${expression}.dtype).is<'${dtype}'>();`] : [];
    }),
  );
  expect(checks.length).toBeGreaterThan(50);
  return [
    "import * as nd from '#stridewise';",
    "import { typeOf } from '#exact';",
    'declare const arrays: { [D in nd.DType]: nd.NDArray<D> };',
    ...checks,
  ].join('\n');
}

let programs: Record<string, string>;
let errors: string[];

beforeAll(() => {
  programs = Object.fromEntries(OPS.map((op) => [`promote-${op}.ts`, promotionProgram(op)]));
  errors = compile(programs);
});

test('the samples and the declarations compile under strict', () => {
  expect(errors.filter((error) => !error.startsWith('promote-'))).toEqual([]);
});

test.each(OPS)('the type of %s is its run-time dtype, for every pair of operands', (op) => {
  const file = `promote-${op}.ts`;
  const lines = programs[file].split('\n');
  const wrong = errors
    .filter((error) => error.startsWith(file))
    .map((error) => `${lines[Number.parseInt(error.slice(file.length + 1), 10) - 1]} ${error}`);
  expect(wrong).toEqual([]);
});
