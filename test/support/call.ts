// Calls by name and without types, for tables of ops and for arguments that the types forbid.

import * as nd from 'stridewise';

type Members = Record<string, unknown>;

export function callMethod<T = nd.NDArray>(self: unknown, name: string, ...args: unknown[]): T {
  const method = (self as Members)[name];
  if (typeof method !== 'function') throw new Error(`${name} is not a function`);
  return method.apply(self, args);
}

/** `name` may be dotted, as in `linalg.solve`. */
export function call<T = nd.NDArray>(name: string, ...args: unknown[]): T {
  const path = name.split('.');
  const owner = path.slice(0, -1).reduce((at, key) => at[key] as Members, nd as Members);
  return callMethod(owner, path[path.length - 1], ...args);
}
