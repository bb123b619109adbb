import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { Badge, Button, Loaded, Page } from '../../ui';
import { t } from '../../wording';
import { askToDelete, deleteItem, editItem, FormDialog, Named, refuseTaken, RowMenu, Table, TextField, useDialog, useForm, type Closable } from '../parts';
import { PermissionChecks, useRoles } from './access';

type Role = Schema<'Role'>;

const words = t.admin.roles;

export default function Roles(): ReactNode {
  const query = useRoles();
  const [dialog, open] = useDialog();
  const edit = (role: Partial<Role>) => () => open((props) => <RoleDialog {...props} role={role} />);
  const menu = (role: Role): ReactNode => (
    <RowMenu
      name={role.label}
      items={[
        !role.built_in && editItem(edit(role)),
        { label: words.copy, icon: 'mdi:content-copy', run: edit({ permissions: role.permissions }) },
        !role.built_in && deleteItem(() => askToDelete(role.label, words.deleteHint, () => api.delete('/roles/{id}', { path: { id: role.id } }))),
      ]}
    />
  );
  return (
    <Page title={words.title} hint={words.hint} actions={<Button kind="primary" icon="mdi:plus" onClick={edit({})}>{words.new}</Button>}>
      <Loaded query={query}>
        {({ items }) => (
          <Table
            label={words.title}
            rows={items}
            keyOf={({ id }) => id}
            actions={menu}
            columns={[
              { title: t.admin.name, cell: ({ label, description }) => <Named name={label} note={description} /> },
              { title: t.admin.id, fit: true, minor: true, cell: ({ id }) => <code>{id}</code> },
              { title: words.permissions, fit: true, minor: true, cell: ({ permissions }) => (permissions.includes('administer flowdrop') ? words.all : words.count(permissions.length)) },
              { title: t.admin.origin, fit: true, cell: ({ built_in }) => <Badge tone={built_in ? 'neutral' : 'accent'}>{t.admin.origins[built_in ? 'built_in' : 'custom']}</Badge> },
            ]}
          />
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}

function RoleDialog({ role, onClose }: Closable & { role: Partial<Role> }): ReactNode {
  const [{ id, ...body }, bind] = useForm({ id: role.id ?? '', label: role.label ?? '', description: role.description ?? '', permissions: role.permissions ?? [] });
  const submit = async (): Promise<Role> => {
    if (!role.id) refuseTaken(id, (await api.get('/roles')).items.map((other) => other.id));
    return api.put('/roles/{id}', { path: { id }, body });
  };
  return (
    <FormDialog size="medium" title={role.label ? t.admin.editNamed(role.label) : words.new} action={role.id ? t.actions.save : t.actions.create} {...{ submit, onClose }}>
      <TextField label={t.admin.name} required {...bind('label')} />
      {!role.id && <TextField label={t.admin.id} hint={words.idHint} required {...bind('id')} />}
      <TextField label={t.admin.description} {...bind('description')} />
      <PermissionChecks {...bind('permissions')} />
    </FormDialog>
  );
}
