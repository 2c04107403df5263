// What the platform has, and the tests that need it.

const isLinux = process.platform === 'linux';

/** Asked for only on Linux: under wine, a report crashes in dbghelp.dll if there is a worker. */
export const glibcVersion: string | undefined = isLinux
  ? (process.report.getReport() as { header: Record<string, string> }).header.glibcVersionRuntime
  : undefined;

export const isMusl = isLinux && glibcVersion === undefined;

/** For tests that need `/proc`, `taskset` or a working `ulimit -v`. */
export const testOnLinux = isLinux ? test : test.skip;

/** Under qemu, a process's memory is the emulator's. musl's thread stacks ignore `ulimit -s`. */
export const testOfMemoryOnLinux =
  process.env.STRIDEWISE_EMULATOR || isMusl ? test.skip : testOnLinux;
