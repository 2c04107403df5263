/** True only of identical types: neither `any`, nor a subtype, nor a wider union will do. */
type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

interface Assertion<Actual> {
  is<Expected>(this: Same<Actual, Expected> extends true ? unknown : { expected: Expected }): void;
}

/** `typeOf(value).is<Type>()` compiles only if the value has exactly that type. */
export declare function typeOf<Actual>(value: Actual): Assertion<Actual>;
