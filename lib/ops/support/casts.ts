// NumPy's rules for which casts are allowed.

import type { DTypeInfo } from '../../core/dtype.js';
import { canCastSafely, canCastSameKind } from '../../core/promotion.js';

export const CASTINGS = ['no', 'equiv', 'safe', 'sameKind', 'same_kind', 'unsafe'] as const;

export function allowsCast(
  casting: (typeof CASTINGS)[number],
  from: DTypeInfo,
  to: DTypeInfo,
): boolean {
  if (casting === 'safe') return canCastSafely(from, to);
  if (casting === 'sameKind' || casting === 'same_kind') return canCastSameKind(from, to);
  return casting === 'unsafe' || from === to;
}
