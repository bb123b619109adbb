// Lists and pairs, as they are typed in a text field.
import { t } from '../../wording';

const words = t.form;

type Pairs = Record<string, string | undefined> | undefined;

export const pairsAsLines = (pairs: Pairs, separator: string): string =>
  Object.entries(pairs ?? {})
    .map(([name, value = '']) => name + separator + value)
    .join('\n');

export function pairsIn(text: string, separator: string, field: string): Pairs {
  const pairs = new Map<string, string>();
  for (const [i, line] of text.split('\n').entries()) {
    if (!line.trim()) continue;
    const at = line.indexOf(separator);
    const name = line.slice(0, Math.max(at, 0)).trim();
    if (!name) throw new Error(words.badLine(field, i + 1, separator));
    if (pairs.has(name)) throw new Error(words.twice(field, name));
    pairs.set(name, line.slice(at + 1).trim());
  }
  return Object.fromEntries(pairs);
}

export const linesIn = (text: string): string[] => text.split('\n').map((line) => line.trim()).filter(Boolean);

/** Commas or spaces part the items. */
export const listIn = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);
