import { showShape } from '../../core/errors.js';
import type { Instruction, Operand } from '../graph/graph.js';
import type { Program } from './program.js';

function nameOf({ kernel, fusion, outputs, inputs, parts }: Instruction): string {
  if (parts !== undefined) {
    return `${kernel.name === 'byRows' ? kernel.name : 'fused'}{${parts.map(nameOf).join(', ')}}`;
  }
  const isCast = fusion?.kind === 'copy' && outputs[0].view.dtype !== inputs[0].view.dtype;
  return isCast ? 'cast' : kernel.name;
}

function firstOfEachSlot(operands: readonly Operand[]): Operand[] {
  return operands.filter(({ slot }, at) => operands.findIndex((it) => it.slot === slot) === at);
}

/** A line for each pass over memory, then the memory that a run needs for temporaries. */
export function explain(program: Program): string {
  const counts = { out: 0, temp: 0, const: 0 };
  const names = program.buffers.map(({ slot }) => {
    if (slot?.argument !== undefined) return `arg${slot.argument}`;
    const kind = slot === undefined ? 'temp' : slot.captured ? 'const' : 'out';
    return `${kind}${counts[kind]++}`;
  });
  const name = ({ slot }: Operand): string => names[program.bufferIndexOf(slot)];
  const typed = (operand: Operand): string =>
    `${name(operand)}: ${operand.view.dtype.name}${showShape(operand.view.shape)}`;

  const lines = program.instructions.map((instruction) => {
    const call = `${nameOf(instruction)}(${instruction.inputs.map(name).join(', ')})`;
    const results = firstOfEachSlot(instruction.outputs).map(typed).join(', ');
    return results === '' ? call : `${results} = ${call}`;
  });
  const bytes = program.buffers.reduce((sum, { slot, end }) => sum + (slot ? 0 : end), 0);
  return [...lines, `passes: ${lines.length}, temporary bytes: ${bytes}`].join('\n');
}
