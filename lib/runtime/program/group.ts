import { addon } from '../../core/addon.js';
import { sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { kernel } from '../kernel.js';
import { axesByStride, type Instruction, isElementwise, type Operand, type Slot } from './graph.js';
import { viewsBehind } from './index-map.js';

const FUSED = kernel('fused');
const FUSED_REDUCTION = kernel('fusedReduction');

/** In place of an op code: the step only casts. */
const CAST = -1;

/** A value in the expression: an operand, until the instruction that computes it is absorbed. */
interface Term {
  operand: Operand;
  source?: { readonly instruction: Instruction; readonly terms: readonly Term[] };
}

function sameGeometry(a: View, b: View): boolean {
  const sameSteps = a.strides.every(
    (stride, axis) => a.shape[axis] === 1 || stride === b.strides[axis],
  );
  return a.dtype === b.dtype && a.offset === b.offset && sameShape(a.shape, b.shape) && sameSteps;
}

/** The most native steps that an instruction can take, with the casts around its kernel. */
function stepsOf(instruction: Instruction): number {
  return 2 * instruction.inputs.length + 3;
}

/** An elementwise instruction or a reduction, and the elementwise ones fused into it. */
export class Group {
  readonly #root: Instruction;
  /** Every term has this view's shape. */
  readonly #space: View;
  readonly #result: Term;
  /** Each comes before those that use it. */
  readonly #computed: Term[] = [];
  #leaves: Term[] = [];
  #steps = 0;

  constructor(root: Instruction) {
    this.#root = root;
    const operand = isElementwise(root.kernel) ? root.outputs[0] : root.inputs[0];
    this.#space = operand.view;
    this.#result = { operand };
    if (isElementwise(root.kernel)) {
      this.#expand(
        this.#result,
        root,
        root.inputs.map(({ view }) => view.broadcastTo(operand.view.shape)),
      );
    } else {
      this.#leaves.push(this.#result);
    }
  }

  get slots(): Slot[] {
    return this.#leaves.map((leaf) => leaf.operand.slot);
  }

  /** Computes `producer`'s result inside the group, if that is possible and adds no work. */
  absorb(producer: Instruction): boolean {
    const { slot, view: written } = producer.outputs[0];
    const [leaf, another] = this.#leaves.filter(({ operand }) => operand.slot === slot);
    const isRepeated = another !== undefined || this.#space.size > written.size;
    const isFull =
      this.#leaves.length + producer.inputs.length > addon.maxOperands ||
      this.#steps + stepsOf(producer) > addon.maxFusedSteps;
    if (isRepeated || isFull || this.#space.size === 0) return false;
    const views = viewsBehind(
      leaf.operand.view,
      written,
      producer.inputs.map(({ view }) => view),
    );
    if (views !== undefined) this.#expand(leaf, producer, views);
    return views !== undefined;
  }

  #expand(term: Term, instruction: Instruction, views: readonly View[]): void {
    this.#leaves = this.#leaves.filter((leaf) => leaf !== term);
    const terms = views.map((view, index) => this.#leafFor({ ...instruction.inputs[index], view }));
    term.source = { instruction, terms };
    this.#computed.unshift(term);
    this.#steps += stepsOf(instruction);
  }

  #leafFor(operand: Operand): Term {
    const known = this.#leaves.find(
      (leaf) => leaf.operand.slot === operand.slot && sameGeometry(leaf.operand.view, operand.view),
    );
    return known ?? this.#leaves[this.#leaves.push({ operand }) - 1];
  }

  /** In the format that native/kernels/fused.cpp describes. */
  #encodeSteps(): number[] {
    const order = [...this.#leaves, ...this.#computed];
    return this.#computed.flatMap(({ operand, source }) => {
      const { instruction, terms } = source as NonNullable<Term['source']>;
      const code = instruction.kernel.output === undefined ? CAST : instruction.kernel.code;
      return [
        code,
        operand.view.dtype.code,
        terms.length,
        ...terms.map((term) => order.indexOf(term)),
      ];
    });
  }

  toInstruction(): Instruction {
    const root = this.#root;
    const parts = this.#computed.map((term) => term.source?.instruction as Instruction);
    if (!isElementwise(root.kernel)) parts.push(root);
    if (parts.length === 1) return root;
    const inputs = this.#leaves.map((leaf) => leaf.operand);
    const steps = this.#encodeSteps();
    if (isElementwise(root.kernel)) return { ...root, kernel: FUSED, inputs, params: steps, parts };

    // The reduction takes chunks in C order, so the axes follow the largest input's memory.
    const spread = (view: View): number => view.strides.filter((stride) => stride !== 0).length;
    const lead = inputs.reduce((a, b) => (spread(b.view) > spread(a.view) ? b : a)).view;
    const order = axesByStride(lead);
    const permute = ({ slot, view }: Operand): Operand => ({ slot, view: view.permute(order) });
    return {
      ...root,
      kernel: FUSED_REDUCTION,
      outputs: root.outputs.map(permute),
      inputs: inputs.map(permute),
      params: [root.kernel.code, ...steps],
      parts,
    };
  }
}
