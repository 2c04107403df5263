// Passes that share one loop over blocks of rows, and the instruction that runs them.

import { addon } from '../../core/addon.js';
import { sameShape, withEntry } from '../../core/shape.js';
import { encodeOperand, operandWords } from '../../runtime/encoder.js';
import { kernel } from '../../runtime/kernel.js';
import type { Instruction, Operand, Slot } from '../graph/graph.js';
import { extentOfRow, pitchOf, type RowPass } from './row-pass.js';

const BY_ROWS = kernel<{
  rows: number;
  blockRows: number;
  workingBytes: number;
  temporaryCount: number;
  temporariesAndPasses: number[];
}>('byRows');

/** What a block's passes read and write should stay in the L2 cache. */
export const BLOCK_BYTES = 384 * 1024;

/** The share of a block's bytes that must be used again, to pay for starting each pass so often. */
const MIN_REUSE = 1 / 4;

const CACHE_LINE = 64;
const MAX_TEMPORARIES = 256;

const operandsOf = ({ outputs, inputs }: RowPass): Operand[] => [...outputs, ...inputs];

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);

function isSame({ slot, view: a }: Operand, { slot: other, view: b }: Operand): boolean {
  if (slot !== other || a.dtype !== b.dtype || a.offset !== b.offset) return false;
  return sameShape(a.shape, b.shape) && sameShape(a.strides, b.strides);
}

/** How the run uses one slot. */
interface Use {
  readonly slot: Slot;
  /** No two are the same. */
  readonly operands: Operand[];
  /** Positions in the run. */
  readonly first: number;
  last: number;
  isWritten: boolean;
  /** The bytes that each further row brings into the cache. */
  rowBytes: number;
}

function usesIn(passes: readonly RowPass[]): Use[] {
  const uses = new Map<Slot, Use>();
  passes.forEach((pass, at) => {
    for (const operand of operandsOf(pass)) {
      const { slot, view } = operand;
      let use = uses.get(slot);
      use ??= { slot, operands: [], first: at, last: at, isWritten: false, rowBytes: 0 };
      uses.set(slot, use);
      if (!use.operands.some((known) => isSame(known, operand))) use.operands.push(operand);
      use.last = at;
      use.isWritten ||= pass.outputs.includes(operand);
      const [begin, end] = extentOfRow(view);
      use.rowBytes = Math.max(use.rowBytes, Math.min(end - begin, pitchOf(view)));
    }
  });
  return [...uses.values()];
}

export class RowRun {
  readonly passes: readonly RowPass[];
  readonly #rows: number;
  readonly #stored: Use[];
  /** The slots that only this run uses, each with the buffer that holds a block of it. */
  readonly #temporaries = new Map<Use, number>();
  /** For one row of each buffer. */
  readonly #bufferBytes: number[] = [];

  /** `isTemporary` says whether nothing outside the run needs a slot. */
  constructor(passes: readonly RowPass[], rows: number, isTemporary: (slot: Slot) => boolean) {
    this.passes = passes;
    this.#rows = rows;
    const uses = usesIn(passes);
    const occupants: Use[] = [];
    for (const use of uses.filter(({ slot, isWritten }) => isWritten && isTemporary(slot))) {
      const bytes = use.slot.byteLength / rows;
      const isFree = ({ last }: Use, at: number): boolean =>
        last < use.first && this.#bufferBytes[at] === bytes;
      let buffer = occupants.findIndex(isFree);
      if (buffer < 0) buffer = this.#bufferBytes.push(bytes) - 1;
      occupants[buffer] = use;
      this.#temporaries.set(use, buffer);
    }
    this.#stored = uses.filter((use) => !this.#temporaries.has(use));
  }

  /** Whether it gives the same values as its passes do one after another, and fits an instruction. */
  get isPossible(): boolean {
    const temporaries = [...this.#temporaries.keys()];
    const count = (uses: Use[]): number => sum(uses.map(({ operands }) => operands.length));
    return (
      [...this.#stored, ...temporaries].every((use) => !use.isWritten || this.#keepsToRows(use)) &&
      count(this.#stored) <= addon.maxOperands &&
      count(temporaries) <= MAX_TEMPORARIES &&
      this.#rowBytes <= BLOCK_BYTES
    );
  }

  get isWorthwhile(): boolean {
    const uses = [...this.#stored, ...this.#temporaries.keys()];
    const reused = sum(uses.map(({ first, last, rowBytes }) => (last > first ? rowBytes : 0)));
    return this.#blockRows < this.#rows && reused >= MIN_REUSE * this.#rowBytes;
  }

  /** In the format that native/kernels/fusion/by_rows.cpp describes. */
  toInstruction(): Instruction {
    // The decoder would copy an input that overlaps an output, so what is read back is an output.
    const outputs = this.#stored.flatMap((use) => (use.isWritten ? use.operands : []));
    const inputs = this.#stored.flatMap((use) => (use.isWritten ? [] : use.operands));
    const temporaries = [...this.#temporaries.keys()].flatMap((use) => use.operands);
    const numbered = [...outputs, ...inputs, ...temporaries];
    const numberOf = (operand: Operand): number => numbered.findIndex((it) => isSame(it, operand));
    const passes = this.passes
      .flatMap((it) => [it.outputs.map(numberOf), it.inputs.map(numberOf), it.reduction, it.chain])
      .flatMap((list) => [list.length, ...list]);
    const params = BY_ROWS.encode({
      rows: this.#rows,
      blockRows: this.#blockRows,
      workingBytes: this.#startOf(this.#bufferBytes.length),
      temporaryCount: temporaries.length,
      temporariesAndPasses: [...this.#encodeTemporaries(), ...passes],
    });
    const parts = this.passes.map((pass) => pass.instruction);
    const { op } = parts[0];
    return { op, kernel: BY_ROWS, fusion: undefined, outputs, inputs, params, parts };
  }

  get #rowBytes(): number {
    return sum([...this.#stored.map((use) => use.rowBytes), ...this.#bufferBytes]);
  }

  get #blockRows(): number {
    return Math.floor(BLOCK_BYTES / this.#rowBytes);
  }

  /** Whether every pass finds each of its rows in the same part of the slot. */
  #keepsToRows({ slot, operands }: Use): boolean {
    const pitch = slot.byteLength / this.#rows;
    return operands.every(({ view }) => pitchOf(view) === pitch);
  }

  #startOf(buffer: number): number {
    const lines = (bytes: number): number => Math.ceil((bytes * this.#blockRows) / CACHE_LINE);
    return CACHE_LINE * sum(this.#bufferBytes.slice(0, buffer).map(lines));
  }

  #encodeTemporaries(): number[] {
    return [...this.#temporaries].flatMap(([{ operands }, buffer]) =>
      operands.flatMap(({ view }) => {
        const block = view.restride(withEntry(view.shape, 0, this.#blockRows), view.strides);
        const words = new Float64Array(operandWords(block));
        encodeOperand(words, 0, block, 0, this.#startOf(buffer));
        return [...words];
      }),
    );
  }
}
