import { asText, at, type JsonObject } from '../json';

export interface Entry {
  kind: string;
  text?: string;
  data?: JsonObject;
}

/** Adds entries to a job's: text runs on, and news of a tool call or of the plan takes the earlier entry's place. */
export function withEntries(earlier: readonly Entry[], added: readonly Entry[]): Entry[] {
  const entries = [...earlier];
  for (const entry of added) {
    const last = entries.at(-1);
    const id = asText(at(entry.data, 'id'));
    const place = entry.kind === 'tool' || entry.kind === 'plan' ? entries.findLastIndex((other) => other.kind === 'prompt' || (other.kind === entry.kind && asText(at(other.data, 'id')) === id)) : -1;
    const same = entries[place];
    if (same?.kind === entry.kind) entries[place] = { ...entry, data: { ...same.data, ...entry.data } };
    else if (!entry.data && last && !last.data && last.kind === entry.kind) entries[entries.length - 1] = { ...last, text: (last.text ?? '') + (entry.text ?? '') };
    else entries.push(entry);
  }
  return entries;
}
