import { Exact, isObject, objectOf, type Json } from './value';

const token = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,:[\]{}"]+/g;

/** Reads JSON, keeping every digit and the order of keys. It throws a SyntaxError, as JSON.parse does. */
export function parse(text: string): Json {
  JSON.parse(text); // From here on the text is known to be well formed.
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

export function stringify(value: unknown, indent = '', margin = ''): string {
  if (value instanceof Exact) return value.text;
  if (!Array.isArray(value) && !isObject(value)) return JSON.stringify(value ?? null);
  const inner = margin + indent;
  const parts = Array.isArray(value)
    ? value.map((item) => stringify(item, indent, inner))
    : Object.entries(value)
        .filter(([, item]) => item !== undefined)
        .map(([key, item]) => `${JSON.stringify(key)}:${indent && ' '}${stringify(item, indent, inner)}`);
  const body = indent && parts.length > 0 ? `\n${inner}${parts.join(`,\n${inner}`)}\n${margin}` : parts.join(',');
  return Array.isArray(value) ? `[${body}]` : `{${body}}`;
}

export const pretty = (value: unknown): string => stringify(value, '  ');

/** Compares as written: the order of keys counts. */
export function same(a: unknown, b: unknown): boolean {
  return a === b || (a !== undefined && b !== undefined && stringify(a) === stringify(b));
}
