// Joins neighbouring passes that all work row by row, as those of a softmax do. They then run on
// one block of rows after another, and their temporaries never leave the cache.

import {
  type Instruction,
  isElementwise,
  isInput,
  type Slot,
  writesInput,
} from '../graph/graph.js';
import { type RowPass, rowCounts, toRowPass } from './row-pass.js';
import { BLOCK_BYTES, RowRun } from './row-run.js';

/** Threads share a run by rows, so with fewer they do better to share each pass. */
const MIN_ROWS = 16;

/** How many passes a run may span. This bounds the time that planning takes. */
const MAX_SPAN = 32;

const slotsOf = ({ outputs, inputs }: Instruction): Slot[] =>
  [...outputs, ...inputs].map(({ slot }) => slot);

/** Passes that take the place of as many neighbours: those in `before`, and then the run. */
interface Joined {
  readonly before: readonly Instruction[];
  readonly run: RowRun;
}

/** A pass that cannot fail, such as one that prepares a row of weights, need not end a run. */
function canRunBefore(pass: Instruction, run: readonly RowPass[]): boolean {
  if (!isElementwise(pass.parts?.at(-1) ?? pass) || writesInput(pass)) return false;
  const changes = (a: Instruction, b: Instruction): boolean =>
    a.outputs.some(({ slot }) => slotsOf(b).includes(slot));
  return run.every(({ instruction }) => !changes(pass, instruction) && !changes(instruction, pass));
}

class Joiner {
  readonly #passes: readonly Instruction[];
  readonly #kept: ReadonlySet<Slot>;
  readonly #users = new Map<Slot, Instruction[]>();

  constructor(passes: readonly Instruction[], kept: ReadonlySet<Slot>) {
    this.#passes = passes;
    this.#kept = kept;
    for (const pass of passes) {
      for (const slot of slotsOf(pass)) {
        const users = this.#users.get(slot) ?? [];
        users.push(pass);
        this.#users.set(slot, users);
      }
    }
  }

  /** The run from `start` with the most passes, and of those the one with the shortest rows. */
  bestFrom(start: number): Joined | undefined {
    const { outputs } = this.#passes[start];
    let best: Joined | undefined;
    for (const rows of new Set(outputs.length > 0 ? rowCounts(outputs[0].view) : [])) {
      const joined = rows < MIN_ROWS ? undefined : this.#grow(start, rows);
      if (joined && joined.run.passes.length >= (best?.run.passes.length ?? 0)) best = joined;
    }
    return best;
  }

  #grow(start: number, rows: number): Joined | undefined {
    const before: Instruction[] = [];
    let members: readonly RowPass[] = [];
    let joined: Joined | undefined;
    for (const instruction of this.#passes.slice(start, start + MAX_SPAN)) {
      const pass = toRowPass(instruction, rows);
      const run = pass && this.#runOf([...members, pass], rows);
      if (run?.isPossible) {
        members = run.passes;
        if (run.isWorthwhile) joined = { before: [...before], run };
      } else if (members.length > 0 && canRunBefore(instruction, members)) before.push(instruction);
      else break;
    }
    return joined;
  }

  #runOf(passes: readonly RowPass[], rows: number): RowRun {
    const members = new Set(passes.map((pass) => pass.instruction));
    const isTemporary = (slot: Slot): boolean =>
      !isInput(slot) &&
      !this.#kept.has(slot) &&
      (this.#users.get(slot) as Instruction[]).every((user) => members.has(user));
    return new RowRun(passes, rows, isTemporary);
  }
}

function isLarge({ outputs, inputs }: Instruction): boolean {
  return [...outputs, ...inputs].some(
    ({ view }) => view.size * view.dtype.itemSize > BLOCK_BYTES / 4,
  );
}

/** `kept` are the slots whose values the caller needs afterwards. */
export function joinByRows(passes: readonly Instruction[], kept: ReadonlySet<Slot>): Instruction[] {
  let joiner: Joiner | undefined;
  const result: Instruction[] = [];
  for (let at = 0; at < passes.length; ) {
    let joined: Joined | undefined;
    if (isLarge(passes[at])) {
      joiner ??= new Joiner(passes, kept);
      joined = joiner.bestFrom(at);
    }
    result.push(...(joined ? [...joined.before, joined.run.toInstruction()] : [passes[at]]));
    at += joined ? joined.before.length + joined.run.passes.length : 1;
  }
  return result;
}
