import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { useUserNames, useWorkflowNames } from '../../api/names';
import { ApiError } from '../../api/request';
import { parse, pretty, type Json } from '../../json';
import { t } from '../../wording';
import { FormDialog, SelectField, TextField, useForm, type Bound, type Closable } from '../parts';

const words = t.memory;
const ownScope = '';

export const scopeLabel = (scope: string): string => new Map(Object.entries(words.scopes)).get(scope) ?? scope;

/** Writes a moment as a datetime-local field takes it. */
function localTime(moment: string | undefined): string {
  if (!moment) return '';
  const date = new Date(moment);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function readJson(text: string): Json {
  try {
    return parse(text);
  } catch (error) {
    throw new Error(words.notJson((error as Error).message), { cause: error });
  }
}

function ScopeId({ scope, ...bound }: { scope: string } & Bound<string>): ReactNode {
  const [workflows, users] = [useWorkflowNames(), useUserNames()];
  if (scope === 'global') return null;
  if (scope === 'workflow' || scope === 'user') return <SelectField label={words.whose[scope]} options={[['', words.choose], ...(scope === 'user' ? users : workflows)]} {...bound} />;
  return <TextField label={scope === 'session' ? words.whose.session : words.whose.other} required={scope === 'session'} {...bound} />;
}

/** Without an entry, it makes a new one. Either way it replaces nothing that its user has not seen. */
export function MemoryDialog({ entry, onClose }: Closable & { entry?: Schema<'MemoryEntry'> }): ReactNode {
  const held = entry ? entry.value : '';
  const [form, bind] = useForm({
    scope: 'workflow',
    scopeName: '',
    scopeId: '',
    key: '',
    format: typeof held === 'string' ? 'text' : 'json',
    text: typeof held === 'string' ? held : pretty(held),
    expires: localTime(entry?.expires_at),
  });
  const { scope, scope_id, key } = entry ?? { scope: form.scope || form.scopeName, scope_id: form.scopeId, key: form.key };
  async function submit(): Promise<void> {
    const value = form.format === 'text' ? form.text : readJson(form.text);
    const expires_at = form.expires === localTime(entry?.expires_at) ? entry?.expires_at : form.expires ? new Date(form.expires).toISOString() : undefined;
    await api.put('/memory/entry', { query: { scope, scope_id, key }, body: { value, expires_at, replaces: entry?.version ?? '' } }).catch((error: unknown) => {
      throw error instanceof ApiError && error.code === 'MEMORY_CHANGED' ? new Error(entry ? words.stale : words.taken) : error;
    });
  }
  const chooseScope = (chosen: string): void => {
    bind('scope').onChange(chosen);
    bind('scopeId').onChange('');
  };
  const lacksOwner = !entry && ['workflow', 'user'].includes(form.scope) && !scope_id;
  const offered = Object.entries(words.scopes).filter(([id]) => id !== 'pipeline' && id !== 'execution');
  return (
    <FormDialog size="medium" title={entry ? t.admin.editNamed(key) : words.new} action={entry ? t.actions.save : t.actions.create} disabled={lacksOwner} {...{ submit, onClose }}>
      {!entry && (
        <>
          <SelectField label={words.scope} options={[...offered, [ownScope, words.ownScope]]} value={form.scope} onChange={chooseScope} />
          {form.scope === ownScope && <TextField label={words.scopeName} hint={words.scopeNameHint} required {...bind('scopeName')} />}
          <ScopeId scope={form.scope} {...bind('scopeId')} />
          <TextField label={words.key} required {...bind('key')} />
        </>
      )}
      <TextField label={words.value} rows={entry ? 12 : 4} {...bind('text')} />
      <SelectField label={words.format} options={Object.entries(words.formats)} {...bind('format')} />
      <TextField label={words.expires} type="datetime-local" {...bind('expires')} />
    </FormDialog>
  );
}
