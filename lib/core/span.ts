// Ranges of bytes.

/** The first byte, and the one after the last. */
export type Span = readonly [begin: number, end: number];

export const NO_BYTES: Span = [0, 0];

export const lengthOf = (span: Span): number => span[1] - span[0];

export const shifted = (span: Span, shift: number): Span => [span[0] + shift, span[1] + shift];

/** Whether they share a byte. */
export function spansMeet(a: Span, b: Span): boolean {
  return Math.max(a[0], b[0]) < Math.min(a[1], b[1]);
}

export function contains(outer: Span, inner: Span): boolean {
  return outer[0] <= inner[0] && inner[1] <= outer[1];
}

/** The shortest span that has every byte of both. */
export function hullOf(a: Span, b: Span): Span {
  if (lengthOf(a) === 0) return b;
  return lengthOf(b) === 0 || contains(a, b) ? a : [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
}

/** The same bytes in as few spans as possible, in ascending order. */
export function merged(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.toSorted((a, b) => a[0] - b[0])) {
    if (lengthOf(span) === 0) continue;
    const last = result.at(-1);
    if (last === undefined || last[1] < span[0]) result.push(span);
    else result[result.length - 1] = hullOf(last, span);
  }
  return result;
}
