import * as nd from 'stridewise';
import { expectCode, loadFixture } from '../support';

type State = nd.random.GeneratorState;

const { defaultRng } = nd.random;
const { tables } = loadFixture<{ families: { seed: nd.Integers; states: State[] }[] }>('generator');

function restored(state: State): nd.random.Generator {
  const rng = defaultRng();
  rng.state = state;
  return rng;
}

test.each(tables.families)("seed %# spawns NumPy's children", ({ seed, states }) => {
  const root = defaultRng(seed);
  const first = root.spawn(2);
  root.random({ dtype: 'float32' });
  const second = root.spawn(1);
  const everyone = [root, ...first, ...second, ...second[0].spawn(2)];
  expect(everyone.map((rng) => rng.state)).toEqual(states);
});

// Users have files like this, so it must never be edited to make the test pass.
const SAVED = `{
  "bitGenerator": "PCG64",
  "state": "118265205933502529402108717382584036037",
  "inc": "136117423590025105652659628908159121809",
  "spare": 1375498135,
  "entropy": [
    5,
    256
  ],
  "spawnKey": [
    2
  ],
  "childrenSpawned": 4
}`;

test('a state in the first published form loads', () => {
  const rng = restored(JSON.parse(SAVED));
  expect(rng.integers(0, 1000, 3, { dtype: 'int32' }).toArray()).toEqual([320, 175, 506]);
  expect(rng.spawn(1)[0].integers(0, 1000, 3, { dtype: 'int32' }).toArray()).toEqual([
    287, 629, 412,
  ]);
});

test.each<[string, (state: State) => State]>([
  ['JSON', (state) => JSON.parse(JSON.stringify(state))],
  ['structuredClone', (state) => structuredClone(state)],
])('draws and children carry on after %s', (_, copy) => {
  const next = (rng: nd.random.Generator) =>
    [rng, ...rng.spawn(2)].map((each) => each.random(3, { dtype: 'float32' }).toArray());
  const [rng] = defaultRng().spawn(1);
  // The second round starts with a spare half word.
  for (let round = 0; round < 3; round++) {
    expect(next(restored(copy(rng.state)))).toEqual(next(rng));
  }
});

test('a state shares nothing with its generator', () => {
  const [saved, given] = [JSON.parse(SAVED), JSON.parse(SAVED)];
  const rng = restored(given);
  for (const state of [given, rng.state]) {
    state.entropy.push(1);
    state.spawnKey.push(1);
  }
  expect(rng.state).toEqual(saved);
});

test.each<[Record<string, unknown>, string, string]>([
  [{ bitGenerator: 'MT19937' }, 'ARGUMENT', 'MT19937'],
  [{ state: 12 }, 'ARGUMENT', 'got 12'],
  [{ state: '' }, 'ARGUMENT', 'state must be'],
  [{ state: '-1' }, 'ARGUMENT', '-1'],
  [{ state: `${2n ** 128n}` }, 'VALUE', '128 bits'],
  [{ inc: '4' }, 'VALUE', 'odd, got 4'],
  [{ spare: undefined }, 'ARGUMENT', 'spare'],
  [{ spare: 2 ** 32 }, 'VALUE', '4294967296'],
  [{ entropy: 42 }, 'ARGUMENT', 'list, got 42'],
  [{ entropy: [1, 0.5] }, 'ARGUMENT', 'entropy[1]'],
  [{ spawnKey: new Array(2 ** 31) }, 'ARGUMENT', 'spawnKey[0]'],
  [{ childrenSpawned: -1 }, 'VALUE', 'got -1'],
  [{ poolSize: 8 }, 'ARGUMENT', 'poolSize'],
])('bad state %# is refused, and changes nothing', (change, code, words) => {
  const rng = defaultRng(1);
  const restore = () => {
    rng.state = { ...JSON.parse(SAVED), ...change };
  };
  expect(expectCode(restore, `ERR_ND_${code}`)).toContain(words);
  expect(rng.state).toEqual(defaultRng(1).state);
});

test.each([undefined, null, SAVED, [], defaultRng(1)])('value %# is not a state', (value) => {
  expectCode(() => restored(value as never), 'ERR_ND_ARGUMENT');
});

test("children's numbers never wrap around", () => {
  const rng = restored({ ...JSON.parse(SAVED), childrenSpawned: 2 ** 32 - 2 });
  expectCode(() => rng.spawn(2), 'ERR_ND_VALUE');
  expect(rng.spawn(1)[0].state.spawnKey.at(-1)).toBe(2 ** 32 - 2);
});

test('a compiled function can neither spawn nor use the state', () => {
  const rng = defaultRng(1);
  const { state } = rng;
  for (const use of [() => rng.spawn(1), () => rng.state, () => Reflect.set(rng, 'state', state)]) {
    expectCode(() => nd.compile((x: nd.NDArray) => use() && x)(nd.ones(2)), 'ERR_ND_TRACE');
  }
});
