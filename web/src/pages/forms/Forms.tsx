import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { api } from '../../api/client';
import { useForms, type Form } from '../../api/forms';
import { useMay } from '../../api/session';
import { links } from '../../app/links';
import { Button, Empty, Loaded, Page } from '../../ui';
import { formatNumber, t } from '../../wording';
import { askToDelete, deleteItem, FormDialog, Named, RowMenu, Table, TextField, useDialog, useForm, type Closable } from '../parts';
import { idFrom } from '../workflows/create';
import { newField, withFields } from './fields';

const words = t.forms;

function NewForm({ onClose }: Closable): ReactNode {
  const [, navigate] = useLocation();
  const [{ name, id: typed }, bind] = useForm({ name: '', id: '' });
  const suggested = idFrom(name);
  const id = typed.trim() || suggested;
  async function submit(): Promise<void> {
    await api.put('/forms/{id}', { path: { id }, body: { name, schema: withFields({}, [newField(words.builder.firstLabel)]), replaces: '' } });
    navigate(`${links.form(id)}?tab=fields`);
  }
  return (
    <FormDialog title={words.new} action={t.actions.create} {...{ submit, onClose }}>
      <TextField label={words.name} required {...bind('name')} />
      <TextField label={words.id} hint={words.idHint} placeholder={suggested} required={!suggested} {...bind('id')} />
    </FormDialog>
  );
}

function Actions({ id, name = id, entries }: Form): ReactNode {
  const remove = (): Promise<unknown> => api.delete('/forms/{id}', { path: { id }, query: { with_entries: entries > 0 } });
  return <RowMenu name={name} items={[deleteItem(() => askToDelete(name, words.consequence(entries), remove))]} />;
}

export default function Forms(): ReactNode {
  const mayChange = useMay()('forms');
  const [dialog, open] = useDialog();
  const add = mayChange && (
    <Button kind="primary" icon="mdi:plus" onClick={() => open((props) => <NewForm {...props} />)}>
      {words.new}
    </Button>
  );
  return (
    <Page title={words.title} hint={words.hint} actions={add}>
      <Loaded query={useForms()}>
        {(forms) => (
          <Table
            label={words.title}
            rows={forms}
            keyOf={({ id }) => id}
            empty={<Empty icon="mdi:form-select" title={words.none} hint={words.noneHint} />}
            columns={[
              { title: words.name, cell: ({ id, name, description }) => <Named name={<Link href={links.form(id)}>{name}</Link>} note={description ?? id} /> },
              { title: words.page, minor: true, cell: ({ url }) => (url ? <a href={url}>{new URL(url).pathname}</a> : <span className="muted">{words.noPage}</span>) },
              { title: words.tabs.entries, fit: true, cell: ({ entries }) => formatNumber(entries) },
            ]}
            actions={mayChange ? (form) => <Actions {...form} /> : undefined}
          />
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}
