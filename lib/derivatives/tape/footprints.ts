// Two arrays over one typed array have a storage each, so only their addresses show that they meet.

import { extentOf } from '../../core/extent.js';
import { hullOf, NO_BYTES, type Span, spansMeet } from '../../core/span.js';
import type { Storage } from '../../core/storage.js';
import type { View } from '../../core/view.js';

function placeOf(view: View): [buffer: ArrayBufferLike, span: Span] | undefined {
  if (view.storage.isPrivate || view.size === 0 || !view.storage.hasValues()) return undefined;
  // It is the user's already, so exposing it changes nothing.
  const { buffer, byteOffset } = view.storage.expose();
  const [begin, end] = extentOf(view);
  return [buffer, [byteOffset + begin, byteOffset + end]];
}

/** Where some views lie in the user's buffers. */
export class Footprints {
  readonly #buffers = new Map<ArrayBufferLike, Map<Storage, Span>>();

  add(view: View): void {
    const place = placeOf(view);
    if (place === undefined) return;
    const [buffer, span] = place;
    const spans = this.#buffers.get(buffer) ?? new Map<Storage, Span>();
    spans.set(view.storage, hullOf(spans.get(view.storage) ?? NO_BYTES, span));
    this.#buffers.set(buffer, spans);
  }

  meets(view: View): boolean {
    const place = this.#buffers.size > 0 ? placeOf(view) : undefined;
    if (place === undefined) return false;
    const spans = this.#buffers.get(place[0])?.values() ?? [];
    return [...spans].some((span) => spansMeet(span, place[1]));
  }
}
