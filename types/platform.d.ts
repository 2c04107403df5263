// Global classes, named so that the declarations compile without Node's types or the DOM's.

export type Signal = typeof globalThis extends { AbortSignal: { prototype: infer S } } ? S : never;

/** A path, or a `file:` URL. */
export type Path = string | { readonly href: string; readonly protocol: string };
