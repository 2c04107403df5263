import { Dense } from './dense';
import { stretchCase } from './elementwise';
import { type Case, type Fixture, loadFixture, mapDeep } from './fixture';
import { cycle, LAYOUTS, WRITABLE_LAYOUTS } from './layouts';
import { runCase, type Variant } from './run';

function countArrays(c: Case): number {
  let count = 0;
  mapDeep([c.args, c.options], (item) => (item instanceof Dense ? ++count : undefined));
  return count;
}

/** `turn` varies which layouts meet, so that an op's cases cover the pairs between them. */
function variantsOf(c: Case, turn: number): Variant[] {
  const arrays = countArrays(c);
  const method = c.form === 'method';
  // An error case may pass `out` itself, which must then be writable.
  const usable = c.error ? WRITABLE_LAYOUTS : LAYOUTS;
  const layouts = arrays === 0 || c.error ? usable.slice(0, 1) : usable;
  const variants: Variant[] = layouts.map((layout) => ({ layouts: [layout], method }));
  const mixed = (n: number) => [cycle(usable, n), cycle(usable, n + 1 + (turn % 7))];
  if (c.form === 'both' && c.args[0] instanceof Dense) {
    variants.push({ layouts: mixed(turn), method: true });
  }
  if (c.out && c.expected instanceof Dense) {
    for (const [i, out] of WRITABLE_LAYOUTS.entries()) {
      variants.push({ layouts: (i + turn) % 3 === 0 ? [out] : mixed(i + turn), out, method });
    }
  } else if (arrays > 1) {
    variants.push({ layouts: mixed(turn + 3), method });
  }
  return variants;
}

/** Runs a case in every layout and form; a grid also runs at many sizes. */
function replayCase(c: Case, turn = 0): void {
  for (const variant of variantsOf(c, turn)) runCase(c, variant);
  if (c.grid) stretchCase(c, turn);
}

/** Declares one test for each op of a family, and returns the fixture. */
export function replayFamily<Tables = unknown>(family: string): Fixture<Tables> {
  const fixture = loadFixture<Tables>(family);
  test.each([...new Set(fixture.cases.map((c) => c.op))])('%s agrees with NumPy', (op) => {
    const failures: string[] = [];
    for (const [turn, c] of fixture.cases.entries()) {
      try {
        if (c.op === op) replayCase(c, turn);
      } catch (error) {
        failures.push((error as Error).message);
      }
    }
    // Several failures side by side show a pattern that the first alone would hide.
    if (failures.length > 0) {
      throw new Error([`${failures.length} cases failed`, ...failures.slice(0, 12)].join('\n\n'));
    }
  });
  return fixture;
}
