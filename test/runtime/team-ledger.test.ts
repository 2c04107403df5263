// The ledger that rests a team of threads when it loses time, given made-up times in microseconds.

import { addon } from '../support/probe';

const MICROSECOND = 1000;
const SECOND = 1e6;

/** A ledger with a clock. It starts late enough that a first loss does not look like a relapse. */
function createTeam() {
  const ledger = addon.testing.createLedger();
  let now = 10 * SECOND;
  const wait = (time: number) => {
    now += time;
  };
  /** Runs a loop, waits until the team may work again, and returns how long that took. */
  const work = (took: number, alone: number) => {
    ledger.record(now * MICROSECOND, (now + took) * MICROSECOND, alone * MICROSECOND);
    wait(took);
    const end = now;
    while (ledger.isResting(now * MICROSECOND)) wait(1);
    return now - end;
  };
  return {
    wait,
    work,
    gain: (time: number) => work(100, 100 + time),
    lose: (time: number) => work(100 + time, 100),
  };
}

test('a team that gains, or breaks even, never rests', () => {
  const team = createTeam();
  expect([0, 1, 500, SECOND, 0].map(team.gain)).toEqual([0, 0, 0, 0, 0]);
});

test('losses add up, and at 300 µs the team rests for as long as it has lost', () => {
  const team = createTeam();
  expect([100, 100, 99, 1].map(team.lose)).toEqual([0, 0, 0, 300]);
  expect(createTeam().lose(5000)).toBe(5000);
});

test('a rest clears the debt', () => {
  const team = createTeam();
  expect([5000, 299].map(team.lose)).toEqual([5000, 0]);
});

test.each([
  [400, 400],
  [10_000, 10_000],
  [SECOND, 10_000],
  [Number.POSITIVE_INFINITY, 10_000],
])('a gain of %d µs forgives a loss of %d', (gained, credit) => {
  const team = createTeam();
  team.gain(gained);
  expect([credit + 299, 1].map(team.lose)).toEqual([0, 300]);
});

test('each relapse makes the rest four times longer, up to 64 times the loss', () => {
  const team = createTeam();
  expect([300, 300, 300, 300, 300].map(team.lose)).toEqual([300, 1200, 4800, 19_200, 19_200]);
});

test('no rest is longer than 300 ms', () => {
  expect(createTeam().lose(5 * SECOND)).toBe(300_000);
});

describe('after a relapse', () => {
  const relapsed = () => {
    const team = createTeam();
    expect([300, 300].map(team.lose)).toEqual([300, 1200]);
    return team;
  };

  test.each([
    [14_999, 4800],
    [15_000, 300],
  ])('%d µs of sound work make the next rest %d', (worked, rest) => {
    const team = relapsed();
    team.work(worked, worked);
    expect(team.lose(300)).toBe(rest);
  });

  test.each([
    [SECOND - 1, 4800],
    [SECOND, 300],
  ])('%d µs without work make the next rest %d', (idle, rest) => {
    const team = relapsed();
    team.wait(idle);
    expect(team.lose(300)).toBe(rest);
  });
});
