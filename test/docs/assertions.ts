// What the `// =>` lines of an example are compiled to call.
import { types } from 'node:util';
import * as nd from 'stridewise';

/** Arrays and typed arrays as nested lists, at any depth. */
function plain(value: unknown): unknown {
  if (nd.isNDArray(value)) return plain(value.toArray());
  if (Array.isArray(value) || types.isTypedArray(value))
    return Array.from<unknown>(value).map(plain);
  if (typeof value !== 'object' || value === null || 'asymmetricMatch' in value) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}

export function $equals(actual: unknown, expected: unknown): void {
  expect(plain(actual)).toStrictEqual(plain(expected));
}

export async function $throws(evaluate: () => Promise<unknown>, code: string): Promise<void> {
  await expect(evaluate()).rejects.toMatchObject({ code });
}

/** Matches a number that is `digits` when cut off, or rounded, after the last of them. */
export function $about(digits: string): object {
  const [mantissa = '', exponent = '0'] = digits.split('e');
  const unit = 10 ** (Number(exponent) - (mantissa.split('.')[1]?.length ?? 0));
  const sign = digits.startsWith('-') ? -1 : 1;
  return {
    asymmetricMatch(actual: unknown): boolean {
      if (typeof actual !== 'number') return false;
      const excess = sign * (actual - Number(digits));
      return excess >= -unit / 2 && excess < unit;
    },
    digits,
  };
}
