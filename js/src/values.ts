// Single values and objects of options, as a user who has no type checker may give them.

/** Checks a value, and gives it in the form that the module takes. `name` is for the error. */
export type Reader<T> = (value: unknown, name: string) => T;

/** A description that stays short, even of a whole map. */
function shown(value: unknown, depth = 0): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (isList(value)) {
    const items = depth > 1 ? [] : Array.from({ length: Math.min(value.length, 5) }, (_, at) => value[at]);
    const rest = items.length < value.length ? ["…"] : [];
    return `[${[...items.map((item) => shown(item, depth + 1)), ...rest].join(", ")}]`;
  }
  if (typeof value === "function") return "a function";
  if (value instanceof Promise) return "a promise; await it first";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

export function refuse(name: string, wanted: string, value: unknown): never {
  throw new TypeError(`${name} must be ${wanted}, not ${shown(value)}`);
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** For what needs the map's shape, and is read once that is known. */
export const later: Reader<unknown> = (value) => value;

export const number: Reader<number> = (value, name) =>
  typeof value === "number" ? value : refuse(name, "a number", value);

export const text: Reader<string> = (value, name) =>
  typeof value === "string" ? value : refuse(name, "a string", value);

export const flag: Reader<boolean> = (value, name) =>
  typeof value === "boolean" ? value : refuse(name, "true or false", value);

export function isWhole(value: unknown): value is number {
  return typeof value === "number" && value >>> 0 === value;
}

export const whole: Reader<number> = (value, name) =>
  isWhole(value) ? value : refuse(name, `a whole number from 0 to ${2 ** 32 - 1}`, value);

export const whole64: Reader<bigint> = (value, name) => {
  const big = Number.isSafeInteger(value) ? BigInt(value as number) : value;
  if (typeof big === "bigint" && BigInt.asUintN(64, big) === big) return big;
  return refuse(name, "a whole number below 2⁶⁴, and a bigint from 2⁵³ on", value);
};

export const byteCount: Reader<number> = (value, name) =>
  number(value, name) >= 0 ? (value as number) : refuse(name, "a number of bytes", value);

export const oneOrMore: Reader<Float64Array> = (value, name) =>
  Float64Array.from(isList(value) ? value : [value], (item) => number(item, name));

export function list(value: unknown, name: string): unknown[] {
  return isList(value) ? Array.from(value) : refuse(name, "an array", value);
}

export const bytes: Reader<Uint8Array> = (value, name) => {
  if (typeof value === "string") return new TextEncoder().encode(value);
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  // Unlike `instanceof`, this knows a buffer from another frame.
  if (Object.prototype.toString.call(value).endsWith("ArrayBuffer]")) return new Uint8Array(value as ArrayBuffer);
  return refuse(name, "the content of a file, as a string or bytes", value);
};

/** A value as it would be written on the command line. */
export const flagText: Reader<string> = (value, name) => {
  const word = (item: unknown): string =>
    ["number", "bigint", "string"].includes(typeof item) ? String(item) : refuse(name, "numbers or names", value);
  if (isList(value)) return Array.from(value).flat().map(word).join();
  if (!isRecord(value)) return word(value);
  // An object lists its whole keys first, whatever was written, and a table of grades must ascend.
  const entries = Object.entries(value).toSorted(([a], [b]) => parseFloat(a) - parseFloat(b));
  return entries.map(([key, item]) => `${key}=${word(item)}`).join();
};

export type Readers = Record<string, Reader<unknown>>;
export type Read<R extends Readers> = { [Key in keyof R]?: ReturnType<R[Key]> };

/** Reads an object of options. One that is `undefined` or `null` is left out, and an unknown one refused. */
export function read<R extends Readers>(options: unknown, readers: R): Read<R> {
  const result: Record<string, unknown> = {};
  if (options === undefined || options === null) return result as Read<R>;
  if (!isRecord(options)) refuse("the options", "an object", options);
  for (const key in options) {
    const reader = Object.hasOwn(readers, key) ? readers[key] : undefined;
    if (!reader) throw new TypeError(unknown(key, Object.keys(readers)));
    const value = options[key];
    if (value !== undefined && value !== null) result[key] = reader(value, key);
  }
  return result as Read<R>;
}

function unknown(key: string, known: string[]): string {
  const meant = known.find((other) => other.toLowerCase() === key.replace(/[-_]/g, "").toLowerCase());
  return `unknown option "${key}"; ${meant ? `did you mean "${meant}"?` : `the options are ${known.join(", ")}`}`;
}
