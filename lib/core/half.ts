// The two 16-bit floats, which DataView cannot read or write on Node 20.

interface HalfFormat {
  readonly fractionBits: number;
  readonly bias: number;
}

export const FLOAT16: HalfFormat = { fractionBits: 10, bias: 15 };
export const BFLOAT16: HalfFormat = { fractionBits: 7, bias: 127 };

const SIGN = 0x8000;

function infinityBits({ fractionBits, bias }: HalfFormat): number {
  return (2 * bias + 1) << fractionBits;
}

/** Rounds to nearest, ties to even. */
export function toHalfBits(value: number, format: HalfFormat): number {
  const { fractionBits, bias } = format;
  if (Number.isNaN(value)) return infinityBits(format) | (1 << (fractionBits - 1));
  const sign = value < 0 || Object.is(value, -0) ? SIGN : 0;
  const magnitude = Math.min(Math.abs(value), 2 ** (bias + 1));
  const exponent = Math.max(Math.floor(Math.log2(magnitude)), 1 - bias);
  // A double as large as 2^52 has no fraction, so adding that and taking it away rounds to a whole
  // number. If rounding up overflows the significand, the carry rightly raises the exponent.
  const significand = magnitude * 2 ** (fractionBits - exponent) + 2 ** 52 - 2 ** 52;
  return sign | (((exponent + bias - 1) << fractionBits) + significand);
}

export function fromHalfBits(bits: number, format: HalfFormat): number {
  const { fractionBits, bias } = format;
  const sign = bits & SIGN ? -1 : 1;
  const magnitude = bits & ~SIGN;
  if (magnitude > infinityBits(format)) return NaN;
  if (magnitude === infinityBits(format)) return sign * Infinity;
  const field = Math.max(magnitude >> fractionBits, 1);
  const significand = magnitude - ((field - 1) << fractionBits);
  return sign * significand * 2 ** (field - bias - fractionBits);
}
