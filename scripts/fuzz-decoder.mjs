// Fuzzes the instruction decoder and the kernels behind it. See docs/testing.md.
//
//   npm run test:fuzz [-- --seconds=1200]   fuzzes for that much CPU time
//   npm run test:fuzz -- FILE...            runs saved inputs again
import { mkdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { ASAN_OPTIONS, build, fromBuild, runInstrumentedTests } from './support/instrumented.mjs';
import { run } from './support/project.mjs';

/** Quick tests that use nearly every op between them. Their instructions are the first inputs. */
const SEED_TESTS = [
  'test/docs/',
  'by-rows.test',
  'csv.test',
  'test/nn/',
  'test/image/',
  'test/ops/models/',
  'test/signal/',
  'fusion.test',
  'linalg.test',
  'nearest.test',
  'numpy.test',
  'packed.test',
  'quantile.test',
  'recording.test',
  'search.test',
  'sets.test',
];

const { values, positionals: savedInputs } = parseArgs({
  options: { seconds: { type: 'string', default: '1200' } },
  allowPositionals: true,
});

/** @param {string[]} args */
function runFuzzer(args) {
  // The target has its own limit on each input, in CPU time.
  run(fromBuild('fuzz_decoder'), ['-timeout=0', '-rss_limit_mb=4096', ...args], {
    env: {
      ...process.env,
      STRIDEWISE_FUZZ_SECONDS: values.seconds,
      OMP_WAIT_POLICY: 'passive',
      ASAN_OPTIONS: `${ASAN_OPTIONS}:max_allocation_size_mb=256:quarantine_size_mb=16:malloc_context_size=2`,
      UBSAN_OPTIONS: 'halt_on_error=1:print_stacktrace=1',
    },
  });
}

build('stridewise', 'fuzz_decoder');

if (savedInputs.length > 0) {
  runFuzzer(savedInputs);
} else {
  const corpus = fromBuild('corpus');
  mkdirSync(corpus, { recursive: true });
  runInstrumentedTests(SEED_TESTS, { STRIDEWISE_SEEDS: corpus });
  runFuzzer([
    '-max_len=8192',
    '-len_control=0',
    '-cross_over=0',
    '-reload=0',
    '-entropic_scale_per_exec_time=1',
    '-verbosity=0',
    '-print_funcs=0',
    `-artifact_prefix=${fromBuild()}/`,
    corpus,
  ]);
}
