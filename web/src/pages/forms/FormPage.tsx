import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { create } from 'zustand';
import { api } from '../../api/client';
import type { Form } from '../../api/forms';
import { queries } from '../../api/queries';
import { useMay } from '../../api/session';
import type { JsonObject } from '../../json';
import { Button, Icon, Loaded, Page, Tabs, toast, toastError } from '../../ui';
import { t } from '../../wording';
import { Refusal, useFilters } from '../parts';
import { createAndOpen } from '../workflows/create';
import { Builder } from './Builder';
import { Entries } from './Entries';
import { fieldsOf, withFields, type FormField } from './fields';
import './forms.css';
import { FormSettings, type Settings } from './FormSettings';

const words = t.forms;

interface Draft {
  /** The version that the changes began from. */
  version: string;
  schema: JsonObject;
  fields: FormField[];
  settings: Settings;
}

/** Unsaved changes, by form. They outlast a visit to another page. */
const useDrafts = create<ReadonlyMap<string, Draft>>(() => new Map());

function keep(id: string, draft: Draft | undefined): void {
  const others = [...useDrafts.getState()].filter(([other]) => other !== id);
  useDrafts.setState(new Map(draft ? [...others, [id, draft]] : others), true);
}

addEventListener('beforeunload', (event) => useDrafts.getState().size > 0 && event.preventDefault());

function draftOf({ version, schema, name, description, public: isPublic, button, thanks, submissions_per_day, feed, notify }: Form): Draft {
  return { version, schema, fields: fieldsOf(schema), settings: { name, description, public: isPublic, button, thanks, submissions_per_day, feed, notify } };
}

async function save(id: string, sent: Draft): Promise<void> {
  const { version, schema, fields, settings } = sent;
  const keys = fields.map(({ key }) => key);
  const twice = keys.find((key, i) => keys.indexOf(key) < i);
  if (keys.includes('') || twice) throw new Error(twice ? words.builder.keyTaken(twice) : words.builder.unnamed);
  const form = await api.put('/forms/{id}', { path: { id }, body: { ...settings, schema: withFields(schema, fields), replaces: version } });
  await queries.cancelQueries({ queryKey: ['forms', id] }); // A reading from before would bring the old form back.
  queries.setQueryData(['forms', id], form);
  // What was typed meanwhile stays unsaved, and builds on this version.
  const now = useDrafts.getState().get(id);
  keep(id, now && now !== sent ? { ...now, version: form.version } : undefined);
  toast(words.saved);
}

function SaveBar({ id, draft }: { id: string; draft: Draft }): ReactNode {
  const saving = useMutation({ mutationFn: () => save(id, draft) });
  return (
    <div className="card save-bar stack tight">
      <Refusal error={saving.error} />
      <div className="row">
        <span className="grow">{words.unsaved}</span>
        <Button onClick={() => keep(id, undefined)}>{words.discard}</Button>
        <Button kind="primary" busy={saving.isPending} onClick={() => saving.mutate()}>
          {t.actions.save}
        </Button>
      </div>
    </div>
  );
}

function Actions({ form }: { form: Form }): ReactNode {
  const automate = (): Promise<string> => {
    const trigger = { id: 'submitted', type: 'universalNode', position: { x: 0, y: 0 }, data: { label: form.name ?? form.id, config: {}, metadata: { node_type_id: 'form_trigger' } } };
    return createAndOpen({ id: `on_${form.id}`, name: words.workflowName(form.name ?? form.id), nodes: [trigger], edges: [], metadata: { orchestrator_settings: { form: form.id } } });
  };
  return (
    <>
      {form.url && (
        <a className="button" href={form.url} target="_blank" rel="noreferrer">
          <Icon name="mdi:open-in-new" />
          {words.openPage}
        </a>
      )}
      {useMay()('create') && (
        <Button icon="mdi:sitemap-outline" onClick={() => void automate().catch(toastError)}>
          {words.automate}
        </Button>
      )}
    </>
  );
}

function Opened({ form }: { form: Form }): ReactNode {
  const may = useMay();
  const tab = useFilters().filter('tab');
  const unsaved = useDrafts((drafts) => drafts.get(form.id));
  const draft = unsaved ?? draftOf(form);
  const tabs = [
    may('viewEntries') && { id: 'entries', label: words.tabs.entries, content: <Entries form={form} /> },
    may('forms') && { id: 'fields', label: words.tabs.fields, content: <Builder value={draft.fields} onChange={(fields) => keep(form.id, { ...draft, fields })} /> },
    may('forms') && { id: 'settings', label: words.tabs.settings, content: <FormSettings form={form} value={draft.settings} onChange={(settings) => keep(form.id, { ...draft, settings })} /> },
  ].filter((each) => each !== false);
  return (
    <Page title={form.name ?? form.id} hint={<code>{form.id}</code>} actions={<Actions form={form} />}>
      <div className="form-tabs">
        <Tabs label={form.name ?? form.id} tabs={tabs} value={(tabs.find(({ id }) => id === tab.value) ?? tabs[0])?.id ?? ''} onChange={tab.onChange} />
      </div>
      {unsaved && <SaveBar id={form.id} draft={unsaved} />}
    </Page>
  );
}

export default function FormPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useQuery({ queryKey: ['forms', id], queryFn: () => api.get('/forms/{id}', { path: { id } }), refetchInterval: 3000 });
  return <Loaded query={query}>{(form) => <Opened form={form} />}</Loaded>;
}
