// The interface of native/addon.

/** Node-API reaches a SharedArrayBuffer only through a view of it. */
export type BufferHandle = ArrayBuffer | DataView;

export interface Fault {
  readonly code: string;
  readonly detail: string;
  /** Its position in a program. */
  readonly instruction: number;
}

/** As a kernel declares it; see native/runtime/instruction.h. */
export interface Parameter {
  readonly name: string;
  /** The words that it may be, if it is a choice. The kernel gets the word's position. */
  readonly choices: readonly string[];
  readonly isList: boolean;
}

/** Cancels a job and, if asked, blocks until it has stopped. */
export type StopJob = (wait: boolean) => void;

/** The ways to run kernels that tests can tell apart; see native/runtime/probe.h. */
export type Path =
  'shortCall' | 'direct' | 'joinedRows' | 'rowByRow' | 'registers' | 'packedProduct';

/** What ran while the probe was on. Paths and team sizes that never ran are left out. */
export interface ProbeCounts {
  readonly paths: Partial<Record<Path, number>>;
  /** How many loops ran on a team, by the team's size. */
  readonly teams: Record<number, number>;
  /** How many times BLAS or LAPACK was given more than one thread. */
  readonly leases: number;
}

/** Times are in nanoseconds; see native/runtime/team_ledger.h. */
export interface TeamLedger {
  record(start: number, end: number, alone: number): void;
  isResting(now: number): boolean;
}

/** For the project's tests. Nothing in lib/ calls these. */
export interface Testing {
  /**
   * Starts counting, for the whole process. `forcedPath` is taken wherever it is possible, and
   * elsewhere the first possible path after it. With `forcesTeams`, the size of a loop alone decides
   * whether it gets a team, however busy the machine is. With `emulatesDots`, products use the
   * formats of dot-product instructions that the CPU lacks.
   */
  startProbe(forcedPath: Path | undefined, forcesTeams: boolean, emulatesDots: boolean): void;
  /** Also ends the forcing. */
  stopProbe(): ProbeCounts;
  /** A ledger of its own, which no loop consults. */
  createLedger(): TeamLedger;
}

export interface Addon {
  /** Runs the instruction in `words`, whose format is in native/runtime/decoder.h. */
  run(words: ArrayBuffer, ...buffers: BufferHandle[]): Fault | undefined;
  /** Runs the short form of an elementwise instruction. */
  runShort(words: ArrayBuffer, ...buffers: BufferHandle[]): Fault | undefined;
  /** `places` holds a count, then for each buffer an index into `handles` and a byte offset. */
  runProgram(words: ArrayBuffer, places: ArrayBuffer, handles: BufferHandle[]): Fault | undefined;
  /**
   * The same, off this thread. Nothing may detach the buffers until `finish` is called. An index of
   * -1, followed by a byte length, asks for a temporary that the job allocates when it starts.
   */
  startJob(
    words: ArrayBuffer,
    places: ArrayBuffer,
    handles: BufferHandle[],
    finish: (fault: Fault | undefined) => void,
  ): StopJob;
  /** The op's code, or -1. Dtype codes select among an elementwise op's kernels. */
  findOp(name: string, ...dtypes: number[]): number;
  /** The dtype code of an elementwise op's result. */
  outputOf(op: number): number;
  /** The rough nanoseconds that an elementwise op takes for each element, beyond moving it. */
  costOf(op: number): number;
  /** In the order of the instruction's words. */
  parametersOf(op: number): Parameter[];
  /** Readies a fresh buffer for `used` bytes, and returns the aligned offset to put them at. */
  prepare(buffer: ArrayBuffer, used: number, isZeroed: boolean): number;
  /** Adds a weak reference to this thread's list of that number. */
  addWeakly(list: number, member: object): void;
  /** Empties the list, and gives the members that have not been collected. */
  takeAlive(list: number): object[];
  /** Grows by one if garbage has been collected since the last call. */
  countCollections(): number;
  /** For the whole process; see native/runtime/memory_limit.h. */
  setMemoryLimit(byteLength: number): void;
  setLargestRequest(byteLength: number): void;
  hasRoomFor(byteLength: number): boolean;
  /** Whether there is room, and the system grants that much now. Nothing is kept or touched. */
  couldAllocate(byteLength: number): boolean;
  /** Frees the FFT plans, and returns the allocator's free pages to the system. */
  emptyCaches(): void;
  /** 0 until the first `setThreads` in the process. */
  getThreads(): number;
  setThreads(count: number): void;
  /** Those that the process's affinity allows. */
  readonly cpus: number;
  readonly maxThreads: number;
  readonly maxRunningJobs: number;
  readonly maxOperands: number;
  readonly maxShortBytes: number;
  readonly maxFusedSteps: number;
  /** Names, by code. */
  readonly dtypes: readonly string[];
  /** The name and version of the BLAS library. */
  readonly blas: string;
  readonly simd: SimdLevel;
  readonly simdLevels: readonly SimdLevel[];
  readonly testing: Testing;
}

export type SimdLevel = 'sse2' | 'avx2' | 'avx512' | 'neon';
