// Random jobs, saves, deferred results, writes, views and disposals, against plain typed arrays. Each
// reader must see the values at its call. LIVE_ROUNDS=5000 tries more.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Dice } from '../support/dice.mjs';
import { Modelled, WRITES } from './live-model';
import { READERS } from './live-readers';
import { whileQueued } from './support';

const ROUNDS = Number(process.env.LIVE_ROUNDS ?? 200);
const STEPS = 40;

const folder = mkdtempSync(join(tmpdir(), 'stridewise-live-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** From a slab, from a nursery, with rows that are deferred, and large enough to share a snapshot. */
const SHAPES = [
  [9, 5],
  [9, 5],
  [60, 70],
  [60, 70],
  [14, 2100],
  [14, 2100],
  [400, 512],
];

type Check = () => Promise<void>;

function play(dice: Dice, seed: number): Check[] {
  const [rows, columns] = dice.pick(SHAPES);
  const views = [Modelled.create(rows, columns, dice.oneIn(5))];
  const checks: Check[] = [];
  const expectValues = (what: string, view: Modelled, read: () => Promise<Float64Array>): void => {
    const expected = view.values();
    checks.push(async () => {
      const actual = await read();
      const wrongAt = expected.findIndex((value, at) => value !== actual[at]);
      expect([seed, what, actual.length, wrongAt]).toEqual([seed, what, expected.length, -1]);
    });
  };

  for (let step = 0; step < STEPS; step++) {
    const view = dice.pick(views);
    const part = view.randomPart(dice);
    const action = dice.below(20);
    if (action < 7) {
      const [name, start] = dice.pick(Object.entries(READERS));
      const file = join(folder, `${step}.npy`);
      expectValues(`${step}: ${name}`, part, start(view.array, part, file));
    } else if (action < 17) {
      dice.pick(Object.values(WRITES))(dice.oneIn(4) ? view : part, dice, -1 - step);
    } else if (action < 19) {
      views.push(view.randomPart(dice));
    } else if (views.length > 1) {
      views.splice(views.indexOf(view), 1)[0].array.dispose();
    }
    part.array.dispose();
  }
  for (const view of views) {
    const values = view.array.toTypedArray();
    expectValues('the end', view, async () => values);
    view.array.dispose();
  }
  return checks;
}

test.each(['queued', 'running'])(
  'every reader sees the values at its call, with jobs %s',
  async (state) => {
    const isQueued = state === 'queued';
    for (let round = 0; round < (isQueued ? ROUNDS : ROUNDS / 4); round++) {
      const seed = 2 * round + Number(isQueued);
      const start = () => play(new Dice(seed), seed);
      for (const check of isQueued ? await whileQueued(start) : start()) await check();
    }
  },
  600_000,
);
