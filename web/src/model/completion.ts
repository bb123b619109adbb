// What may be typed next in a flow tag or an expression, going by sample data.
import { asList, at, entriesOf, type Json } from '../json';
import { openPath, openTag, quote, tagStep, type Engine, type Tag } from './syntax';

export interface Offer {
  label: string;
  /** Replaces the word that has been begun, and `erases` characters before it. */
  insert: string;
  erases: number;
  sample: Json;
  /** Whether a dot ends it, and so more is to come. */
  leadsOn: boolean;
}

export interface Offers {
  typed: string;
  offers: Offer[];
}

const mostOffers = 200;

function membersOf(value: Json | undefined): [string, Json][] {
  return Array.isArray(value) ? asList(value.slice(0, 1)).map((item) => ['0', item]) : entriesOf(value).slice(0, mostOffers);
}

/** `roots` is by each root as it is written. `rootOf` finds one that was written in another way, as by its node's id. */
export function completeTag(before: string, after: string, roots: Json, rootOf: (tag: Tag) => string): Offers | undefined {
  const open = openTag(before);
  if (!open) return undefined;
  const { tag, typed } = open;
  if (!tag) {
    const gap = before.endsWith(`{{${typed}`) ? ' ' : '';
    return { typed, offers: entriesOf(roots).map(([root, sample]) => ({ label: root, insert: `${gap}${root}.`, erases: 0, sample, leadsOn: true })) };
  }
  const closing = /^[^{]*\}\}/.test(after) ? '' : ' }}';
  const offers = membersOf(at(roots, rootOf(tag), ...tag.path)).map(([key, sample]) => ({ label: key, insert: tagStep(key) + closing, erases: 1, sample, leadsOn: false }));
  return { typed, offers };
}

export function completeExpression(before: string, engine: Engine, data: Json): Offers | undefined {
  const open = openPath(before, engine);
  if (!open) return undefined;
  const hasDot = before.endsWith(`.${open.typed}`);
  const offers = membersOf(at(data, ...open.path)).flatMap(([key, sample]): Offer[] => {
    if (/^[a-z_]\w*$/i.test(key)) return [{ label: key, insert: key, erases: 0, sample, leadsOn: false }];
    const index = /^\d+$/.test(key) || engine === 'property_path' ? key : quote(key);
    return hasDot ? [{ label: key, insert: `[${index}]`, erases: 1, sample, leadsOn: false }] : [];
  });
  return { typed: open.typed, offers };
}
