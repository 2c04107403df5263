// `runScript` and `runScenario` throw on any output to stderr, which includes a warning of a copy.
import { join } from 'node:path';
import { runScenario, runScript } from '../support/child';

const EXAMPLE = join(__dirname, '..', '..', 'examples', 'nearest-server.mjs');

const run = (...flags: string[]) =>
  runScript(EXAMPLE, { args: ['--rows', '1500', '--seconds', '0.3', ...flags] });

const numbersIn = (output: string, line: RegExp) => (output.match(line) ?? []).slice(1).map(Number);

test.each([
  ['offload', []],
  ['eager', ['--eager']],
])('in %s mode, the server finds the nearest rows and those just added', (mode, flags) => {
  const output = run(...flags);
  expect(output).toContain(`Mode: ${mode}`);

  const [recall, sampled] = numbersIn(output, /^Recall@10: ([\d.]+) .* (\d+) queries$/m);
  expect(recall).toBeGreaterThanOrEqual(0.95);
  expect(sampled).toBeGreaterThanOrEqual(32);

  const [added, found, tried] = numbersIn(output, /^Added: (\d+) rows; .* (\d+) of (\d+) /m);
  expect(tried).toBeGreaterThan(0);
  expect(found).toBe(tried);
  expect(output).toMatch(new RegExp(` ${1500 + added} rows, \\d+ answered, \\d+ MiB resident`));

  expect(output).toMatch(/^Throughput: \d+ requests\/s$/m);
  expect(output).toMatch(/^Event-loop delay: .* p99 [\d.]+ ms/m);
});

test('the clients report a full index', () => {
  const output = run('--capacity', '1510', '--clients', '2');
  expect(output).toContain('Added: 0 rows');
  expect(output).toContain('Refused: The index is full: 10 of its 1510 rows are free.');
});

describe('the parts of the server', () => {
  type Answer = { indices: number[]; values: number[]; searched: number };
  type Reply = Answer & { status: number };
  let seen: {
    http: Record<string, Reply> & { malformed: Reply[] };
    beside: { before: Answer; after: Answer };
    batching: object;
  };
  beforeAll(() => {
    seen = runScenario(join(__dirname, 'nearest-requests.mjs'));
  });

  test('an empty index answers with no rows', () => {
    expect(seen.http.empty).toEqual({ status: 200, indices: [], values: [], searched: 0 });
  });

  test('a wrong route, length or value is refused', () => {
    expect(seen.http.unknown.status).toBe(404);
    expect(seen.http.malformed.map(({ status }) => status)).toEqual([400, 400, 400, 400, 400]);
  });

  test('rows are added up to the capacity, all or none, and a full index still answers', () => {
    const { accepted, tooMany, last, whenFull } = seen.http;
    expect(accepted).toEqual({ status: 201, first: 0, added: 3 });
    expect(tooMany).toEqual({ status: 507, error: 'The index is full: 2 of its 5 rows are free.' });
    expect(last).toEqual({ status: 201, first: 3, added: 2 });
    expect(whenFull.indices).toHaveLength(5);
    expect(whenFull.indices[0]).toBe(4);
    expect(whenFull.values[0]).toBeCloseTo(1, 2);
  });

  test('a row added beside a search is found by the next, with no copy', () => {
    const { before, after } = seen.beside;
    expect([before.searched, after.searched]).toEqual([100, 101]);
    expect(before.indices).not.toContain(100);
    expect(after.indices[0]).toBe(100);
  });

  test('queries that arrive during a search share the next, even if that one fails', () => {
    expect(seen.batching).toEqual({
      answers: ['failed', 'B', 'C', 'D'],
      batches: [['a'], ['b', 'c', 'd']],
    });
  });
});
