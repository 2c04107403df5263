// Whether, in one call, an input that a program writes shares memory with another of its inputs.

import type { Storage } from '../../core/storage.js';
import { type Placement, placementOf } from './binding.js';
import type { Program } from './program.js';

interface Span {
  readonly begin: number;
  readonly end: number;
  readonly isWritten: boolean;
}

/** Two SharedArrayBuffers can be the same memory, and JavaScript cannot tell. So all count as one. */
const SHARED_MEMORY = {};

/** An array that was made in a trace passes everything on to the storage that backs it. */
function memoryBehind(storage: Storage & { readonly backing?: Storage | undefined }): Storage {
  return storage.backing ?? storage;
}

/** What identifies the storage's memory, and where the storage starts in that. */
function locate(storage: Storage): [memory: object, start: number] {
  // Not by its region, which a private storage may share with a borrower until it is written.
  if (storage.isPrivate) return [memoryBehind(storage), 0];
  const region = storage.forReading();
  return [storage.isShared ? SHARED_MEMORY : region.handle, region.byteOffset];
}

function haveOverlap(spans: Span[]): boolean {
  let [endOfAny, endOfWritten] = [0, 0];
  for (const { begin, end, isWritten } of spans.sort((a, b) => a.begin - b.begin)) {
    if (begin < (isWritten ? endOfAny : endOfWritten)) return true;
    endOfAny = Math.max(endOfAny, end);
    if (isWritten) endOfWritten = Math.max(endOfWritten, end);
  }
  return false;
}

export function inputsOverlap({ buffers }: Program, args: readonly Placement[]): boolean {
  const spansByMemory = new Map<object, Span[]>();
  for (const { slot, begin, end, isWritten } of buffers) {
    const input = slot && placementOf(slot, args);
    if (input === undefined || end <= begin) continue;
    const [memory, start] = locate(input.storage);
    const span = { begin: start + input.shift + begin, end: start + input.shift + end, isWritten };
    const spans = spansByMemory.get(memory);
    if (spans === undefined) spansByMemory.set(memory, [span]);
    else spans.push(span);
  }
  for (const spans of spansByMemory.values()) {
    if (spans.length > 1 && haveOverlap(spans)) return true;
  }
  return false;
}
