// Checks the threads under ThreadSanitizer, then runs the tests under AddressSanitizer and
// UndefinedBehaviorSanitizer. Arguments go to jest. See docs/testing.md.
import { build, compilerFile, fromBuild, runInstrumentedTests } from './support/instrumented.mjs';
import { run } from './support/project.mjs';

// AddressSanitizer cannot start under a limit on address space, and holds on to freed memory.
// The threads are LLVM's, which idle in another way than libgomp's.
const SKIPPED_FILES = ['test/types/', 'test/memory/limits'];
const SKIPPED_TESTS = ['threads cannot be started', 'sleep when idle'];

build('race_stress', 'stridewise');

run(fromBuild('race_stress'), [], {
  env: {
    ...process.env,
    // Archer tells ThreadSanitizer how OpenMP synchronises.
    OMP_TOOL_LIBRARIES: compilerFile('libarcher.so'),
    OMP_WAIT_POLICY: 'passive',
    TSAN_OPTIONS: 'halt_on_error=1:ignore_noninstrumented_modules=1',
  },
});

runInstrumentedTests([
  ...process.argv.slice(2),
  ...SKIPPED_FILES.map((file) => `--testPathIgnorePatterns=${file}`),
  `--testNamePattern=^(?!.*(${SKIPPED_TESTS.join('|')}))`,
]);
