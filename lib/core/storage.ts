import type { BufferHandle } from '../../types/addon.js';

/** A range of a buffer. */
export interface Region {
  /** The whole buffer, which may hold other regions. */
  readonly bytes: DataView;
  readonly handle: BufferHandle;
  readonly byteOffset: number;
}

/** The memory behind an array and its views. lib/memory has the implementations. */
export interface Storage {
  readonly byteLength: number;
  /** Whether user code has no way to reach the buffer. */
  readonly isPrivate: boolean;
  /** False only if no write to one can change the other. */
  mayOverlap(other: Storage): boolean;
  /** Whether it holds values now; the user can take a buffer away. */
  isIntact(): boolean;
  /** Throws if the user has taken the memory away. */
  check(): void;
  /** Where the bytes are now; they can move between ops. */
  forReading(): Region;
  forWriting(): Region;
  /** Gives the buffer up to the user, for good. */
  expose(): Region;
  retain(): void;
  /** Undoes one `retain`; the last lets the memory be reused. */
  dispose(): void;
}
