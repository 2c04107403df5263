const ERROR_NAMES: Record<string, string | undefined> = {
  ERR_ND_DTYPE: 'TypeError',
  ERR_ND_ARGUMENT: 'TypeError',
  ERR_ND_SHAPE: 'RangeError',
  ERR_ND_AXIS: 'RangeError',
  ERR_ND_INDEX: 'RangeError',
  ERR_ND_VALUE: 'RangeError',
  ERR_ND_TOO_LARGE: 'RangeError',
  ERR_ND_MEMORY: 'RangeError',
};

/** Checks that `fn` throws `code` as the documented class of error, and returns the message. */
export function expectCode(fn: () => unknown, code: `ERR_ND_${string}`, context = `${fn}`): string {
  const expected = `${ERROR_NAMES[code] ?? 'Error'} ${code}`;
  try {
    fn();
  } catch (thrown) {
    const error = thrown as Error & { code?: string };
    const actual = `${error.name} ${error.code}`;
    if (actual === expected) return error.message;
    throw new Error(`${context}: expected ${expected}, got ${actual}: ${error.message}`);
  }
  throw new Error(`${context}: expected ${expected}, but nothing was thrown`);
}

export function expectRejection(
  promise: Promise<unknown>,
  code: string,
  message: RegExp = /./,
): Promise<void> {
  return expect(promise).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
}
