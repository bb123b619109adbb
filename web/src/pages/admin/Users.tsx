import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { Badge, Button, Empty, Loaded, Page } from '../../ui';
import { formatDate, formatList, t } from '../../wording';
import { act, askToDelete, Checks, deleteItem, editItem, FormDialog, Named, RowMenu, Table, TextField, useDialog, useForm, type Closable } from '../parts';
import { NewPassword } from '../session/NewPassword';
import { useRoles } from './access';

type User = Schema<'User'>;

const words = t.admin.users;

export default function Users(): ReactNode {
  const query = useQuery({ queryKey: ['users'], queryFn: () => api.get('/users') });
  const labels = new Map(useRoles().data?.items.map(({ id, label }) => [id, label]));
  const [dialog, open] = useDialog();
  const edit = (user?: User) => () => open((props) => <UserDialog {...props} user={user} />);
  const menu = (user: User): ReactNode => {
    const path = { id: user.id };
    const toggle = (): void => act(() => api.patch('/users/{id}', { path, body: { disabled: !user.disabled } }));
    const remove = (): void => askToDelete(user.name, user.oidc ? words.oidcDeleteHint : words.deleteHint, () => api.delete('/users/{id}', { path }));
    return <RowMenu name={user.name} items={[editItem(edit(user)), { label: user.disabled ? t.admin.enable : t.admin.disable, icon: 'mdi:power', run: toggle }, deleteItem(remove)]} />;
  };
  return (
    <Page title={words.title} hint={words.hint} actions={<Button kind="primary" icon="mdi:plus" onClick={edit()}>{words.new}</Button>}>
      <Loaded query={query}>
        {({ items }) => (
          <Table
            label={words.title}
            rows={items}
            keyOf={({ id }) => id}
            actions={menu}
            empty={<Empty icon="mdi:account-multiple-outline" title={words.none} hint={words.noneHint} />}
            columns={[
              { title: t.admin.name, cell: ({ name, email }) => <Named name={name} note={email} /> },
              { title: t.admin.roles.title, cell: ({ roles }) => formatList(roles.map((id) => labels.get(id) ?? id)) },
              { title: t.admin.status, fit: true, cell: (user) => (user.disabled ? <Badge tone="warning">{t.admin.disabled}</Badge> : user.oidc ? <Badge tone="success">{words.oidc}</Badge> : user.has_password ? <Badge tone="success">{words.active}</Badge> : <Badge>{words.tokensOnly}</Badge>) },
            ]}
          />
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}

function UserDialog({ user, onClose }: Closable & { user?: User }): ReactNode {
  const roles = useRoles();
  const [values, bind] = useForm({ name: user?.name ?? '', email: user?.email ?? '', password: '', roles: user?.roles ?? [] });
  const body = { ...values, roles: user?.oidc ? undefined : values.roles, password: values.password || undefined };
  const submit = (): Promise<User> => (user ? api.patch('/users/{id}', { path: { id: user.id }, body }) : api.post('/users', { body }));
  return (
    <FormDialog title={user ? t.admin.editNamed(user.name) : words.new} action={user ? t.actions.save : t.actions.create} {...{ submit, onClose }}>
      <TextField label={t.admin.name} required {...bind('name')} />
      <TextField label={t.console.session.email} type="email" {...bind('email')} />
      {user?.oidc ? (
        <p className="muted">{words.oidcHint(user.oidc.issuer, formatDate(user.oidc.seen_at))}</p>
      ) : (
        <>
          <NewPassword label={t.console.session.password} hint={user ? words.keepPassword : words.noPassword} required={false} {...bind('password')} />
          <Loaded query={roles}>{({ items }) => <Checks label={t.admin.roles.title} options={items.map(({ id, label, description }) => ({ id, label, hint: description }))} {...bind('roles')} />}</Loaded>
        </>
      )}
    </FormDialog>
  );
}
