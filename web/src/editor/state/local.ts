// What the editor keeps in the browser: unsaved edits, pins and the last test.
import { createStore, del, get, keys, set } from 'idb-keyval';
import { base } from '../../app/base';
import { parse, stringify, type Json } from '../../json';
import { toast } from '../../ui';
import { t } from '../../wording';

const shelf = createStore(`weir-editor${base}`, 'workflows'); // Two servers may share a host.

type Kind = 'unsaved' | 'pin' | 'test';

function warn(): undefined {
  toast(t.editor.saving.cannotKeep, 'warning');
}

/** `undefined` forgets the value. */
export async function keep(workflow: string, kind: Kind, name: string, value: unknown): Promise<void> {
  const key = [workflow, kind, name];
  await (value === undefined ? del(key, shelf) : set(key, stringify(value), shelf)).catch(warn);
}

export async function kept(workflow: string, kind: Kind): Promise<Map<string, Json>> {
  const all = (await keys<string[]>(shelf).catch(warn)) ?? [];
  const mine = all.filter((key) => key[0] === workflow && key[1] === kind);
  return new Map(await Promise.all(mine.map(async (key) => [key[2] ?? '', parse((await get<string>(key, shelf)) ?? 'null')] as const)));
}
