import { addon } from '../core/addon.js';
import { type DTypeInfo, dtypes, toDType } from '../core/dtype.js';
import { fail } from '../core/errors.js';

/** An op in the addon's table. */
export interface Kernel {
  readonly name: string;
  readonly code: number;
  /** The result's dtype, for an elementwise kernel. */
  readonly output: DTypeInfo | undefined;
}

export interface ElementwiseKernel extends Kernel {
  readonly output: DTypeInfo;
}

/** The kernel that native/kernels defines under `name`. */
export function kernel(name: string): Kernel {
  const code = addon.findOp(name);
  if (code < 0) fail('ERR_ND_ARGUMENT', `the native binary has no ${name}; rebuild it`);
  return { name, code, output: undefined };
}

const DTYPE_COUNT = Object.keys(dtypes).length;

/** The kernels of one elementwise op, looked up on first use. */
export class KernelFamily {
  readonly #name: string;
  readonly #arity: number;
  readonly #found: (ElementwiseKernel | undefined)[] = [];

  constructor(name: string, arity: number) {
    this.#name = name;
    this.#arity = arity;
  }

  /** The kernel whose first input is `first`, and whose other inputs are `rest`. */
  get(first: DTypeInfo, rest: DTypeInfo = first): ElementwiseKernel {
    const slot = first.code * DTYPE_COUNT + rest.code;
    this.#found[slot] ??= this.#find(first, rest);
    return this.#found[slot];
  }

  #find(first: DTypeInfo, rest: DTypeInfo): ElementwiseKernel {
    const others: number[] = new Array(this.#arity - 1).fill(rest.code);
    const code = addon.findOp(this.#name, first.code, ...others);
    if (code < 0) fail('ERR_ND_DTYPE', `not defined for ${rest.name}`);
    return { name: this.#name, code, output: toDType(addon.dtypes[addon.outputOf(code)]) };
  }
}
