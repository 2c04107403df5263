// The tables of options in the reference, checked against the running package.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { inspect } from 'node:util';
import * as nd from 'stridewise';
import { prepareCall } from './reference-calls.js';
import { entries, type Option, type Usage } from './reference-pages.js';

/** Options that are accepted for NumPy's sake, or that choose between routes to one result. */
const CHANGES_NOTHING =
  /^(arg)?sort (kind|stable)$|^(isin|intersect1d) assumeUnique$|^(convolve|correlate) method$|^copyto casting$/;

const home = process.cwd();
let directory: string;

beforeAll(() => {
  directory = mkdtempSync(path.join(tmpdir(), 'stridewise-reference-'));
  process.chdir(directory);
  nd.saveSync('in.npz', { a: [1, 2] });
  writeFileSync('in.csv', 'a,é\n1,2\n');
});

afterAll(() => {
  process.chdir(home);
  rmSync(directory, { recursive: true });
});

/** All that a caller can see of a value, including whether it is a view of an input. */
function observe(value: unknown, inputs: nd.NDArray[] = []): unknown {
  if (nd.isNDArray(value)) {
    const isView = inputs.some((input) => nd.sharesMemory(input, value));
    return [value.dtype, value.shape, value.strides, isView, value.toTypedArray().join()];
  }
  if (typeof value !== 'object' || value === null) return String(value);
  return Object.entries(value).map(([key, item]) => [key, observe(item, inputs)]);
}

/** The result of a call, with what it did to its inputs and wrote to a file; or else its error. */
async function outcome(usage: Usage, options: object, option?: string) {
  const { inputs, run } = prepareCall(usage, options, option);
  const arrays = inputs.filter(nd.isNDArray);
  try {
    const result = observe(await run(), arrays);
    const file = inputs.find((input) => typeof input === 'string' && input.startsWith('out.'));
    const written = file && readFileSync(file as string, 'latin1');
    return { effect: JSON.stringify([result, inspect(arrays), written]) };
  } catch (error) {
    const { code, message } = error as { code: string; message: string };
    return code === 'ERR_ASSERTION' ? { effect: code } : { error: message };
  }
}

const choicesIn = (type: string) =>
  [...new Set(type.match(/"'"|'[^']*'/g))].map((quoted) => quoted.slice(1, -1));

/** Values that a mistaken table might give in the place of a default. */
function rivalsOf({ type }: Option, value: unknown): unknown[] {
  if (typeof value === 'boolean') return [!value, ...choicesIn(type)];
  if (typeof value === 'number') return [0, 1, -1, value + 1, 2 * value];
  if (typeof value === 'string')
    return [...choicesIn(type), 'float32', 'float64', 'int32', 'latin1'];
  return [0, -1, [1, 0], [0, 2], [0, 0]];
}

function testChoices(usage: Usage, { name, type }: Option): void {
  test(`lists exactly the choices of ${name}`, async () => {
    const { error = '' } = await outcome(usage, { [name]: 'unheardOf' });
    const taken = / must be one of '(.*)', got/.exec(error)?.[1].split("', '");
    expect(taken?.sort()).toEqual(choicesIn(type).sort());
  });
}

function testDefault(usage: Usage, option: Option): void {
  const { name, fallback } = option;
  const value = new Function(`return ${fallback.slice(1, -1)}`)();

  test(`${name} is ${fallback} by default`, async () => {
    const usual = await outcome(usage, {}, name);
    expect(usual.error).toEqual(
      value === 'raise' ? expect.stringMatching(/range|semidefinite/) : undefined,
    );
    expect(await outcome(usage, { [name]: value }, name)).toEqual(usual);

    // That shows nothing unless some other value has another effect on the same arguments.
    let matters = false;
    for (const rival of rivalsOf(option, value)) {
      const { effect } = await outcome(usage, { [name]: rival }, name);
      matters ||= effect !== undefined && effect !== usual.effect;
    }
    const isOnlyChoice =
      (name === 'dtype' && (value === 'bool' || usage.path === 'bitwiseCount')) ||
      // The other arguments allow only one.
      name === 'hasAux' ||
      (name === 'tol' && usage.path === 'multivariateNormal') ||
      (name === 'groups' && /conv\dd/.test(usage.path));
    expect(matters).toBe(!isOnlyChoice && !CHANGES_NOTHING.test(`${usage.path} ${name}`));
  });
}

const functions = entries.filter(({ usages }) => usages.some((usage) => usage.parameters));

describe.each(functions)('$heading', ({ usages, options }) => {
  const withOptions = usages.filter((usage) => usage.parameters?.at(-1)?.name === 'options');

  test('lists exactly the options that it takes', async () => {
    expect(withOptions.length > 0).toBe(options.length > 0);
    for (const usage of options.length > 0 ? withOptions : usages) {
      const { error = '' } = await outcome(usage, { unheardOf: 1 });
      const taken = /unknown option .*it takes \{ (.*) \}/.exec(error)?.[1].split(', ') ?? [];
      expect([usage.line, taken.sort()]).toEqual([usage.line, options.map(({ name }) => name)]);
    }
  });

  for (const option of options) {
    if (/^['"]/.test(option.type) && option.name !== 'dtype') testChoices(withOptions[0], option);
    if (/^`[^`]*`$/.test(option.fallback)) testDefault(withOptions[0], option);
  }
});
