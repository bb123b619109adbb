import { Exact, exactMark, objectOf, type Json } from './value';

const token = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,:[\]{}"]+/g;

/** Reads JSON, keeping every digit and the order of keys. It throws a SyntaxError, as JSON.parse does. */
export function parse(text: string): Json {
  const plain = JSON.parse(text) as Json; // From here on the text is known to be well formed.
  if (JSON.stringify(plain) === text) return plain;
  const outer: Json[][] = [];
  let items: Json[] = [];
  for (const [word] of text.matchAll(token)) {
    if (word === '[' || word === '{') {
      outer.push(items);
      items = [];
    } else if (word === ']' || word === '}') {
      const closed = word === ']' ? items : objectOf(pairs(items));
      items = outer.pop() ?? [];
      items.push(closed);
    } else {
      const scalar = JSON.parse(word) as Json;
      items.push(typeof scalar === 'number' && String(scalar) !== word ? new Exact(word) : scalar);
    }
  }
  return items[0] ?? null;
}

function pairs(flat: Json[]): [string, Json | undefined][] {
  return Array.from({ length: flat.length / 2 }, (_, i) => [flat[2 * i] as string, flat[2 * i + 1]]);
}

/** Gives `undefined` for text that is not JSON. */
export function tryParse(text: string): Json | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

const exactText = new RegExp(`"${exactMark}([^"]*)"`, 'g');

export const stringify = (value: unknown, indent = ''): string => JSON.stringify(value ?? null, null, indent).replace(exactText, '$1');

export const pretty = (value: unknown): string => stringify(value, '  ');

/** Compares as written: the order of keys counts. */
export function same(a: unknown, b: unknown): boolean {
  return a === b || (a !== undefined && b !== undefined && stringify(a) === stringify(b));
}
