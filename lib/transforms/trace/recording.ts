import { fail, running } from '../../core/errors.js';
import { extentOf, lowestByteOf } from '../../core/extent.js';
import { isNDArray, peekView, viewOf } from '../../core/ndarray.js';
import type { Storage } from '../../core/storage.js';
import type { View } from '../../core/view.js';
import { closeScope, openScope, track, wrap } from '../../memory/scope.js';
import { type Instruction, isInput, type Operand, type Slot } from '../graph/graph.js';
import { type Binding, type Placement, placed, placementOf } from '../program/binding.js';
import { inputsOverlap } from '../program/overlap.js';
import { planForOverlappingInputs } from '../program/passes.js';
import { PreparedWeights } from '../program/prepared-weights.js';
import { Program } from '../program/program.js';
import { runLater, runNow } from '../program/run.js';
import { Captures } from './captures.js';
import { requireSameMemory } from './local-buffers.js';
import type { Signature } from './signature.js';
import { JOB_CANNOT_WRITE, Trace } from './trace.js';
import { mapTree } from './tree.js';

export type Traceable = (...args: unknown[]) => unknown;

/** Marks where an array stood in the function's result. */
class Returned {
  readonly operand: Operand;
  constructor(operand: Operand) {
    this.operand = operand;
  }
}

/** An argument's slot starts at its lowest address, so its offset is no part of the signature. */
function placementsOf(views: readonly View[]): Placement[] {
  return views.map((view) => ({ storage: view.storage, shift: lowestByteOf(view) }));
}

/** A function traced for one signature. */
export class Recording {
  readonly parts: readonly unknown[];
  readonly captures: Captures;
  readonly #trace: Trace;
  readonly #kept = new Set<Slot>();
  /** The inputs that the result has views of. */
  readonly #returnedInputs: Slot[] = [];
  #template: unknown;
  #weights: PreparedWeights | undefined;
  #program: Program | undefined;
  #programForOverlap: Program | undefined;

  /** `outdated` is the recording of the same signature that this one replaces. */
  static of(fn: Traceable, signature: Signature, outdated?: Recording): Recording {
    const recording = new Recording(fn, signature, outdated);
    const written = recording.#writtenCaptures;
    if (written.length === 0 || recording.captures.cameAsArrays(written)) return recording;
    let again: Recording | undefined;
    try {
      again = new Recording(fn, signature, outdated);
      requireSameMemory(written, again.#writtenCaptures);
      return recording;
    } catch (error) {
      recording.release();
      throw error;
    } finally {
      again?.release();
    }
  }

  private constructor(fn: Traceable, signature: Signature, outdated?: Recording) {
    this.parts = signature.parts;
    this.captures = new Captures(outdated?.captures);
    const trace = new Trace('compile', this.captures);
    this.#trace = trace;
    const placeholder = (view: View, index: number): unknown => {
      const [begin, end] = extentOf(view);
      return wrap(
        placed(view, { storage: track(trace.placeholder(index, end - begin)), shift: -begin }),
      );
    };
    const copies = new Map<Storage, Slot>();
    const mark = (leaf: unknown): unknown =>
      isNDArray(leaf) ? this.#mark(viewOf(leaf), copies) : leaf;
    trace.run({
      fn: () => fn(...signature.rebuild(placeholder)),
      finish: (result) => {
        if (outdated) this.captures.requireNumbersOf(outdated.captures);
        this.#template = mapTree(result, mark);
      },
      // The function may have cached a constant, or a view of a captured array, for later traces.
      spares: (x) => peekView(x)?.storage.hasValues() === true,
    });
  }

  get #writtenCaptures(): Storage[] {
    return [...this.#trace.written].flatMap(({ captured }) => captured ?? []);
  }

  get #prepared(): PreparedWeights {
    this.#weights ??= new PreparedWeights(this.#trace.instructions);
    return this.#weights;
  }

  /** The program that a call with these arguments runs. */
  programFor(views: readonly View[]): Program {
    return this.#programFor(placementsOf(views));
  }

  #programFor(args: readonly Placement[]): Program {
    this.#trace.gradientWrites.requireApart(this.#trace.instructions, args);
    const { instructions } = this.#prepared;
    this.#program ??= new Program(instructions, this.#kept);
    const program = this.#program;
    if (program.written.length === 0 || !inputsOverlap(program, args)) return program;
    this.#programForOverlap ??= new Program(instructions, this.#kept, planForOverlappingInputs);
    return this.#programForOverlap;
  }

  #readyProgram(args: readonly Placement[]): Program {
    const program = this.#programFor(args);
    this.#prepared.refresh();
    return program;
  }

  release(): void {
    this.#trace.release();
    this.#weights?.release();
  }

  run(views: readonly View[]): unknown {
    const args = placementsOf(views);
    return runNow(this.#readyProgram(args), args, (binding) => this.#collect(binding, args));
  }

  async runAsJob(views: readonly View[]): Promise<unknown> {
    if (this.#trace.written.size > 0) fail('ERR_ND_TRACE', JOB_CANNOT_WRITE);
    const args = placementsOf(views);
    const held = this.#returnedInputs.map((slot) => placementOf(slot, args)?.storage as Storage);
    for (const storage of held) storage.retain();
    try {
      return await runLater(this.#readyProgram(args), args, (binding) =>
        this.#collect(binding, args),
      );
    } finally {
      for (const storage of held) storage.dispose();
    }
  }

  /** Emits the instructions again, unfused, so that they can fuse with the outer function's. */
  inline(recorder: Trace, views: readonly View[]): unknown {
    recorder.captures?.include(this.captures);
    const args = placementsOf(views);
    const { gradientWrites } = this.#trace;
    gradientWrites.requireApart(this.#trace.instructions, args);
    const temporaries = new Map<Slot, Placement>();
    const place = (slot: Slot): Placement => {
      const known = placementOf(slot, args) ?? temporaries.get(slot);
      const placement = known ?? { storage: track(recorder.allocate(slot.byteLength)), shift: 0 };
      placement.storage.check();
      temporaries.set(slot, placement);
      return placement;
    };
    const toView = ({ slot, view }: Operand): View => placed(view, place(slot));
    const record = ({ op, kernel, fusion, outputs, inputs, params }: Instruction): void => {
      running.op = op;
      recorder.lowering(fusion, () =>
        recorder.record(kernel, outputs.map(toView), inputs.map(toView), params),
      );
      for (const output of outputs) {
        if (gradientWrites.slots.has(output.slot))
          recorder.gradientWrites.slots.add(recorder.operand(toView(output)).slot);
      }
    };

    // An outer compiled function prepares the weights itself, since it outlives this call.
    const isForJob = recorder.captures === undefined;
    if (isForJob) this.#prepared.refresh();
    const outer = running.op;
    const mark = openScope();
    let result: unknown;
    try {
      (isForJob ? this.#prepared : this.#trace).instructions.forEach(record);
      result = this.#instantiate(place);
      return result;
    } finally {
      running.op = outer;
      closeScope(mark, result);
    }
  }

  /** Each call must get its own copy of a constant, since the caller may write to it. */
  #mark(view: View, copies: Map<Storage, Slot>): Returned {
    const { storage } = view;
    const isConstant = this.#trace.owns(storage) && storage.backing !== undefined;
    if (isConstant && !copies.has(storage)) copies.set(storage, this.#trace.copySlot(storage));
    const slot = copies.get(storage) ?? this.#trace.operand(view).slot;
    if (isInput(slot)) this.#returnedInputs.push(slot);
    else this.#kept.add(slot);
    return new Returned({ slot, view });
  }

  #collect(binding: Binding, args: readonly Placement[]): unknown {
    return this.#instantiate(
      (slot) => placementOf(slot, args) ?? { storage: binding.resultOf(slot), shift: 0 },
    );
  }

  #instantiate(place: (slot: Slot) => Placement): unknown {
    const convert = (leaf: unknown): unknown =>
      leaf instanceof Returned ? wrap(placed(leaf.operand.view, place(leaf.operand.slot))) : leaf;
    return this.#template instanceof Returned
      ? convert(this.#template)
      : mapTree(this.#template, convert);
  }
}
