import { useState, type ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import type { Form } from '../../api/forms';
import { usePages } from '../../api/pages';
import { urlOf } from '../../api/request';
import { useMay } from '../../api/session';
import { defaultsOf, propertiesOf, titleOf } from '../../form/schema';
import { SchemaForm } from '../../form/SchemaForm';
import { at, entriesOf, objectOf, same, stringify, type Json } from '../../json';
import { Ago, Button, Dialog, Empty, Icon, JsonView } from '../../ui';
import { formatAgo, t } from '../../wording';
import { askToDelete, deleteItem, editItem, FormDialog, NoMatch, Paged, RowMenu, SearchBox, Table, useDialog, useFilters, type Closable } from '../parts';

type Entry = Schema<'FormEntry'>;

const words = t.forms.entries;

function cellText(value: Json | undefined): string {
  if (typeof value === 'boolean') return value ? words.yes : words.no;
  if (Array.isArray(value)) return value.map(cellText).join(', ');
  return typeof value === 'string' ? value : value === undefined ? '' : stringify(value);
}

/** Sends only what was changed, and replaces nothing that its user has not seen. */
function EntryDialog({ form, entry, onClose }: Closable & { form: Form; entry?: Entry }): ReactNode {
  const before = entry?.values ?? {};
  const [values, setValues] = useState(entry?.values ?? defaultsOf(form.schema));
  const fields = propertiesOf(form.schema);
  const others = entriesOf(before).filter(([name]) => !at(form.schema, 'properties', name));
  const changed = objectOf(fields.flatMap(([name]) => (entry && same(at(before, name), at(values, name)) ? [] : [[name, at(values, name) ?? null] as const])));
  const submit = (): Promise<unknown> =>
    entry
      ? api.patch('/forms/{id}/entries/{entry}', { path: { id: form.id, entry: entry.id }, body: { values: changed, revision: entry.revision } })
      : api.post('/forms/{id}/entries', { path: { id: form.id }, body: { values: changed } });
  // A default that stood in for an empty field would look like its value.
  const schema = { ...form.schema, properties: objectOf(fields.map(([name, field]) => [name, { ...field, default: undefined }])) };
  return (
    <FormDialog size="medium" title={entry ? words.one : words.new} description={entry?.id} action={entry ? t.actions.save : t.actions.create} {...{ submit, onClose }}>
      <SchemaForm schema={schema} value={values} onChange={setValues} />
      {others.length > 0 && (
        <div className="stack tight">
          <span className="muted small">{words.others}</span>
          <JsonView label={words.others} value={objectOf(others)} />
        </div>
      )}
    </FormDialog>
  );
}

export function Entries({ form }: { form: Form }): ReactNode {
  const mayEdit = useMay()('editEntries');
  const [dialog, open] = useDialog();
  const search = useFilters().filter('search');
  const [path, term] = [{ id: form.id }, search.value.trim()];
  const pages = usePages(['entries', form.id, term], (before: number | undefined) => api.get('/forms/{id}/entries', { path, query: { before, search: term } }), { every: 3000, isSearch: true });
  const show = (entry?: Entry): void =>
    open((props) =>
      mayEdit ? (
        <EntryDialog {...props} {...{ form, entry }} />
      ) : (
        <Dialog {...props} size="medium" title={words.one} description={entry?.id}>
          <JsonView label={words.one} value={entry?.values ?? {}} />
        </Dialog>
      ),
    );
  const menu = (entry: Entry): ReactNode => {
    const name = words.named(formatAgo(entry.created_at));
    const remove = (): Promise<unknown> => api.delete('/forms/{id}/entries/{entry}', { path: { ...path, entry: entry.id } });
    return <RowMenu name={name} items={[editItem(() => show(entry)), deleteItem(() => askToDelete(name, words.consequence, remove))]} />;
  };
  const created = (entry: Entry): ReactNode => (
    <button type="button" className="entry-link" onClick={() => show(entry)}>
      <Ago moment={entry.created_at} />
    </button>
  );
  const columns = propertiesOf(form.schema).map(([name, field]) => ({ title: titleOf(name, field), cell: ({ values }: Entry) => <div className="clamp">{cellText(at(values, name))}</div> }));
  return (
    <div className="stack">
      <div className="row wrap">
        <SearchBox label={words.search} {...search} />
        <span className="grow muted small">{words.count(form.entries)}</span>
        <a className="button" download href={urlOf('/forms/{id}/entries.csv', { path, query: { search: term } })}>
          <Icon name="mdi:download" />
          {words.export}
        </a>
        {mayEdit && (
          <Button icon="mdi:plus" onClick={() => show()}>
            {words.new}
          </Button>
        )}
      </div>
      <Paged pages={pages}>
        {(rows) => (
          <Table
            label={t.forms.tabs.entries}
            rows={rows}
            keyOf={({ id }) => id}
            empty={term ? <NoMatch clear={() => search.onChange('')} /> : <Empty icon="mdi:table" title={words.none} hint={words.noneHint} />}
            columns={[{ title: words.created, fit: true, cell: created }, ...columns]}
            actions={mayEdit ? menu : undefined}
          />
        )}
      </Paged>
      {dialog}
    </div>
  );
}
