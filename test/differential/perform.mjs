// One case: builds its arrays, makes its calls eagerly or traced, and encodes what they return.
import * as nd from 'stridewise';

/**
 * @typedef {object} Placement An array as a view of C-ordered memory; see `layouts.py`.
 * @property {nd.DType} dtype
 * @property {number[]} base
 * @property {[number, number]} span
 * @property {boolean} owned
 * @property {[string, any][]} views
 *
 * @typedef {object} Request
 * @property {Placement[]} arrays
 * @property {[string, unknown[]][]} steps Calls, whose arguments may refer to earlier results.
 * @property {unknown} result
 * @property {'function' | 'method' | 'compile' | 'offload'} mode
 *
 * @typedef {(blob: Uint8Array) => number} Attach Adds bytes to the reply, and gives their offset.
 */

/** @type {Record<string, (x: nd.NDArray, argument: any) => nd.NDArray>} */
const VIEWS = {
  get: (x, slices) => x.get(slices),
  reshape: (x, shape) => x.reshape(shape),
  transpose: (x, axes) => x.transpose(axes),
  broadcast: (x, shape) => nd.broadcastTo(x, shape),
};

/**
 * @typedef {object} Context What the arguments of a call can refer to.
 * @property {nd.NDArray[]} arrays
 * @property {unknown[]} parameters Those of the program that the call is in.
 * @property {unknown[]} results
 */

/** @type {(value: any, context: Context) => any} */
function decode(value, context) {
  const { arrays, parameters, results } = context;
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map((item) => decode(item, context));
  if ('$array' in value) return arrays[value.$array];
  if ('$step' in value) return results[value.$step];
  if ('$parameter' in value) return parameters[value.$parameter];
  if ('$program' in value) {
    return (/** @type {unknown[]} */ ...given) => run(value.$program, arrays, given, false);
  }
  if ('$number' in value) return Number(value.$number);
  if ('$bigint' in value) return BigInt(value.$bigint);
  if ('$function' in value) return (/** @type {unknown} */ x) => call(value.$function, [x], false);
  const entries = Object.entries(value).map(([key, item]) => [key, decode(item, context)]);
  return Object.fromEntries(entries);
}

/** @type {(x: nd.NDArray) => Uint8Array} */
function bytesOf(x) {
  const { buffer, byteOffset, byteLength } = x.toTypedArray();
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** @type {(value: any, attach: Attach) => unknown} */
function encode(value, attach) {
  if (nd.isNDArray(value)) {
    return { $array: [value.dtype, value.shape, attach(bytesOf(value))] };
  }
  if (typeof value === 'bigint') return { $bigint: `${value}` };
  if (typeof value === 'number') return { $number: Object.is(value, -0) ? '-0' : `${value}` };
  if (value === null || typeof value !== 'object') return value ?? null;
  if (Symbol.iterator in value) return Array.from(value, (item) => encode(item, attach));
  return Object.fromEntries(Object.entries(value).map(([key, x]) => [key, encode(x, attach)]));
}

/**
 * `name` is an export such as `linalg.solve`, or a member of the first argument, such as `.get`.
 * `.call` calls a function that an earlier step made.
 * @type {(name: string, args: any[], preferMethod: boolean) => unknown}
 */
function call(name, args, preferMethod) {
  const [self, ...rest] = args;
  const hasMethod = preferMethod && nd.isNDArray(self) && name in self;
  const isMember = hasMethod || name.startsWith('.');
  const path = name.split('.');
  const key = path[path.length - 1];
  const owner = isMember ? self : path.length > 1 ? Reflect.get(nd, path[0]) : nd;
  return typeof owner[key] === 'function' ? owner[key](...(isMember ? rest : args)) : owner[key];
}

/**
 * @param {[Request['steps'], unknown]} program Its calls, and what it returns.
 * @param {nd.NDArray[]} arrays
 * @param {unknown[]} parameters
 * @param {boolean} preferMethod
 * @returns {unknown}
 */
function run([steps, result], arrays, parameters, preferMethod) {
  /** @type {Context} */
  const context = { arrays, parameters, results: [] };
  for (const [name, args] of steps)
    context.results.push(call(name, decode(args, context), preferMethod));
  return decode(result, context);
}

/** @type {(request: Request, arrays: nd.NDArray[]) => unknown} */
function evaluate({ steps, result, mode }, arrays) {
  /** @param {...nd.NDArray} inputs */
  const body = (...inputs) => run([steps, result], inputs, [], mode === 'method');
  if (mode === 'offload') return nd.offload(() => body(...arrays));
  return (mode === 'compile' ? nd.compile(body) : body)(...arrays);
}

/** @type {(request: Request, bytes: Buffer, attach: Attach) => Promise<object>} */
export async function perform(request, bytes, attach) {
  const bases = request.arrays.map(({ dtype, base, span, owned }) => {
    const shared = nd.frombuffer(new Uint8Array(bytes.subarray(...span)), { dtype, shape: base });
    return owned ? shared.copy() : shared;
  });
  const arrays = request.arrays.map(({ views }, index) =>
    views.reduce((x, [kind, argument]) => VIEWS[kind](x, argument), bases[index]),
  );
  let reply;
  try {
    const value = await evaluate(request, arrays);
    reply = { value: encode(value, attach), memory: bases.map(changedMemory) };
    // Later cases then get pooled memory with stale contents, so an unwritten element shows.
    if (nd.isNDArray(value)) value.dispose();
  } catch (error) {
    const { code, message } = /** @type {Error & { code?: string }} */ (error);
    reply = { code: code ?? null, message, memory: bases.map(changedMemory) };
  }
  return reply;

  /** @type {(base: nd.NDArray, index: number) => number | null} */
  function changedMemory(base, index) {
    const now = bytesOf(base);
    return bytes.subarray(...request.arrays[index].span).equals(now) ? null : attach(now);
  }
}
