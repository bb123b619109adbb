import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { useMay } from '../../api/session';
import { Ago, Button, copyText, Empty, Loaded, Page } from '../../ui';
import { t } from '../../wording';
import { askToDelete, deleteItem, editItem, FormDialog, Named, RowMenu, Table, TextField, useDialog, useForm, type Closable } from '../parts';
import { refuseTaken } from './taken';

type Variable = Schema<'Variable'>;

const words = t.admin.variables;

export default function Variables(): ReactNode {
  const query = useQuery({ queryKey: ['variables'], queryFn: () => api.get('/variables') });
  const mayChange = useMay()('secrets');
  const [dialog, open] = useDialog();
  const edit = (variable?: Variable) => () => open((props) => <VariableDialog {...props} variable={variable} />);
  const menu = (variable: Variable): ReactNode => (
    <RowMenu
      name={variable.name}
      items={[
        mayChange && editItem(edit(variable)),
        { label: t.admin.copyTag, icon: 'mdi:content-copy', run: () => void copyText(`\${{ vars.${variable.name} }}`) },
        mayChange && deleteItem(() => askToDelete(variable.name, t.admin.breaksReaders, () => api.delete('/variables/{name}', { path: { name: variable.name } }))),
      ]}
    />
  );
  return (
    <Page title={words.title} hint={words.hint} actions={mayChange && <Button kind="primary" icon="mdi:plus" onClick={edit()}>{words.new}</Button>}>
      <Loaded query={query}>
        {({ items }) => (
          <Table
            label={words.title}
            rows={items}
            keyOf={({ name }) => name}
            actions={menu}
            empty={<Empty icon="mdi:variable" title={words.none} hint={mayChange ? words.noneHint : t.admin.askAdmin} />}
            columns={[
              { title: t.admin.name, cell: ({ name }) => <Named name={name} /> },
              { title: t.admin.value, cell: ({ value }) => <code className="clamp">{value}</code> },
              { title: t.admin.changed, fit: true, minor: true, cell: ({ changed_at }) => <Ago moment={changed_at} /> },
            ]}
          />
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}

function VariableDialog({ variable, onClose }: Closable & { variable?: Variable }): ReactNode {
  const [{ name, value }, bind] = useForm({ name: variable?.name ?? '', value: variable?.value ?? '' });
  const submit = async (): Promise<Variable> => {
    if (!variable) refuseTaken(name, (await api.get('/variables')).items.map((other) => other.name));
    return api.put('/variables/{name}', { path: { name }, body: { value } });
  };
  return (
    <FormDialog title={variable ? t.admin.editNamed(name) : words.new} action={variable ? t.actions.save : t.actions.create} {...{ submit, onClose }}>
      {!variable && <TextField label={t.admin.name} hint={words.nameHint} required {...bind('name')} />}
      <TextField label={t.admin.value} rows={3} {...bind('value')} />
    </FormDialog>
  );
}
