// The kernels in the addon's table, which native/kernels registers by name.

import type { Parameter } from '../../types/addon.js';
import { addon } from '../core/addon.js';
import { type DTypeInfo, dtypes, toDType } from '../core/dtype.js';
import { fail } from '../core/errors.js';
import type { Span } from '../core/span.js';
import type { View } from '../core/view.js';

type ParameterValue = number | boolean | string | readonly number[];

/** The values of a kernel's parameters, under the names that its C++ declares. */
export type KernelParameters<P> = { readonly [Name in keyof P]: ParameterValue };

/** V8 looks a property up several times faster by a string that has itself been a key. */
function internName({ name, choices, isList }: Parameter): Parameter {
  return { name: Object.keys({ [name]: 0 })[0], choices, isList };
}

function writeList(words: Float64Array | number[], start: number, list: readonly number[]): number {
  // Indexing would make V8 convert every list of integers, once it had seen one of doubles.
  for (let index = 0; index < list.length; index++) words[start + index] = list.at(index) as number;
  return start + list.length;
}

/** Finds, from the values of the inputs, the bytes of its storage that a write to `output` changes. */
export type FindWritten = (output: View, inputs: readonly View[]) => Span;

/** `P` lists its parameters, if it has any. */
export class Kernel<in P = undefined> {
  readonly name: string;
  readonly code: number;
  /** Only for a kernel that may change a small part of its output, as a scatter does. */
  readonly findWritten: FindWritten | undefined;
  #declared: readonly Parameter[] | undefined;

  constructor(name: string, code: number, findWritten?: FindWritten) {
    this.name = name;
    this.code = code;
    this.findWritten = findWritten;
  }

  /**
   * Writes the values from `start` on, in the order that the kernel declares, so that the two
   * languages cannot disagree. Returns the position after them.
   */
  encodeInto(words: Float64Array | number[], start: number, values: P): number {
    const declared = this.#parameters();
    let at = start;
    for (let index = 0; index < declared.length; index++) {
      const { name, choices, isList } = declared[index];
      const value = (values as Record<string, ParameterValue | undefined>)[name];
      if (value === undefined) throw new Error(`the kernel ${this.name} needs its ${name}`);
      if (isList) at = writeList(words, at, value as readonly number[]);
      else if (typeof value === 'number') words[at++] = value;
      else words[at++] = typeof value === 'string' ? choices.indexOf(value) : value ? 1 : 0;
    }
    return at;
  }

  /** Where the parameter that is a list starts among the encoded ones. */
  get listStart(): number {
    return this.#parameters().findIndex(({ isList }) => isList);
  }

  #parameters(): readonly Parameter[] {
    this.#declared ??= addon.parametersOf(this.code).map(internName);
    return this.#declared;
  }

  encode(values: P): number[] {
    const words: number[] = [];
    this.encodeInto(words, 0, values);
    return words;
  }
}

/** The kernel that native/kernels defines under `name`. */
export function kernel<P extends KernelParameters<P> | undefined = undefined>(
  name: string,
  findWritten?: FindWritten,
): Kernel<P> {
  const code = addon.findOp(name);
  if (code < 0) fail('ERR_ND_ARGUMENT', `the native binary has no ${name}; rebuild it`);
  return new Kernel(name, code, findWritten);
}

/** Broadcasts and casts its input, which may overlap its output. */
export const COPY_KERNEL = kernel('copy');

export class ElementwiseKernel extends Kernel {
  /** The result's dtype. */
  readonly output: DTypeInfo;
  /** Rough nanoseconds for each element, beyond moving it. */
  readonly cost: number;
  readonly arity: number;

  constructor(name: string, code: number, arity: number) {
    super(name, code);
    this.arity = arity;
    this.output = toDType(addon.dtypes[addon.outputOf(code)]);
    this.cost = addon.costOf(code);
  }
}

const DTYPE_COUNT = Object.keys(dtypes).length;

/** The kernels of one elementwise op, looked up on first use. */
export class KernelFamily {
  readonly #name: string;
  readonly #found: (ElementwiseKernel | undefined)[] = [];

  constructor(name: string) {
    this.#name = name;
  }

  /** The kernel of `arity` inputs whose first is of dtype `first`, and whose others are `rest`. */
  get(arity: number, first: DTypeInfo, rest: DTypeInfo = first): ElementwiseKernel {
    const slot = first.code * DTYPE_COUNT + rest.code;
    this.#found[slot] ??= this.#find(arity, first, rest);
    return this.#found[slot];
  }

  #find(arity: number, first: DTypeInfo, rest: DTypeInfo): ElementwiseKernel {
    const others: number[] = new Array(arity - 1).fill(rest.code);
    const code = addon.findOp(this.#name, first.code, ...others);
    if (code < 0) fail('ERR_ND_DTYPE', `not defined for ${rest.name}`);
    return new ElementwiseKernel(this.#name, code, arity);
  }
}
