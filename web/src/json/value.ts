/** Starts the text that stands for an Exact while JSON is being written. No user can know it. */
export const exactMark = `exact-${crypto.getRandomValues(new Uint32Array(4)).join('-')}:`;

/** A number that a JavaScript number would change: 9007199254740993, or 1.0, which is no integer to the engine. */
export class Exact {
  constructor(readonly text: string) {}
  toString(): string {
    return this.text;
  }
  toJSON(): string {
    return exactMark + this.text;
  }
}

export type Json = null | boolean | number | Exact | string | Json[] | JsonObject;

/**
 * Reads like any object. Spreading one moves integer-like keys to the front,
 * so make and change users' objects with `objectOf`, `withKey` and `withPath`.
 */
export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

export function objectOf(entries: readonly (readonly [string, Json | undefined])[]): JsonObject {
  const plain: JsonObject = Object.fromEntries(entries);
  if (!entries.some(([key]) => /^\d+$/.test(key))) return plain;
  const order = [...new Set(entries.map(([key]) => key))];
  return new Proxy(plain, { ownKeys: () => order });
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Exact);
}

export const isNumber = (value: unknown): value is number | Exact => typeof value === 'number' || value instanceof Exact;

const noMembers: JsonObject = {};
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : noMembers);
export const asList = (value: unknown): Json[] => (Array.isArray(value) ? value : []);
export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');
export const asNumber = (value: unknown): number | undefined => (isNumber(value) ? Number(value) : undefined);

export function entriesOf(value: unknown): [string, Json][] {
  return Object.entries(asObject(value)).filter((entry): entry is [string, Json] => entry[1] !== undefined);
}

/** Follows a path through objects and lists. A key such as "constructor" is only found where it is data. */
export function at(value: unknown, ...path: readonly string[]): Json | undefined {
  let found = value;
  for (const key of path) {
    const holds = Array.isArray(found) ? /^\d+$/.test(key) : isObject(found) && Object.hasOwn(found, key);
    found = holds ? (found as JsonObject)[key] : undefined;
  }
  return found as Json | undefined;
}

/** Sets a key in its place, or at the end if it is new. `undefined` removes it. */
export function withKey(object: unknown, key: string, value: Json | undefined): JsonObject {
  const entries = entriesOf(object);
  return objectOf(value === undefined ? entries.filter(([other]) => other !== key) : [...entries, [key, value]]);
}

export function withPath(object: unknown, [key, ...rest]: readonly string[], value: Json | undefined): JsonObject {
  if (key === undefined) return asObject(value);
  return withKey(object, key, rest.length === 0 ? value : withPath(at(object, key), rest, value));
}

/** Rewrites every text in a value. What does not change keeps its identity. */
export function mapTexts(value: Json, rewrite: (text: string) => string): Json {
  if (typeof value === 'string') return rewrite(value);
  if (Array.isArray(value)) {
    const items = value.map((item) => mapTexts(item, rewrite));
    return items.every((item, i) => item === value[i]) ? value : items;
  }
  const entries = entriesOf(value).map(([key, item]) => [key, mapTexts(item, rewrite)] as const);
  return entries.every(([key, item]) => item === at(value, key)) ? value : objectOf(entries);
}
