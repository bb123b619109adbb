import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { useUserNames } from '../../api/names';
import { useMay, useSession } from '../../api/session';
import { Ago, Badge, Button, copyText, Empty, Loaded, Notice, Page } from '../../ui';
import { t } from '../../wording';
import { actIfConfirmed, Check, FormDialog, Named, SelectField, Table, TextField, useDialog, useForm, type Closable } from '../parts';
import { PermissionChecks } from './access';

const words = t.admin.tokens;
const day = 86_400_000;

export default function Tokens(): ReactNode {
  const all = useMay()('users');
  const query = useQuery({ queryKey: ['tokens', all], queryFn: () => api.get('/tokens', { query: { all } }) });
  const names = useUserNames();
  const [created, setCreated] = useState<Schema<'CreatedToken'>>();
  const [dialog, open] = useDialog();
  const revoke = ({ id, name }: Schema<'Token'>): void =>
    actIfConfirmed({ title: words.revokeTitle(name), description: words.revokeHint, action: words.revoke, danger: true }, () => api.delete('/tokens/{id}', { path: { id } }));
  const add = (): void => open((props) => <TokenDialog {...props} onCreated={setCreated} />);
  return (
    <Page title={words.title} hint={words.hint} actions={<Button kind="primary" icon="mdi:plus" onClick={add}>{words.new}</Button>}>
      {created && (
        <Notice tone="success" actions={<Button icon="mdi:content-copy" onClick={() => void copyText(created.token)}>{t.actions.copy}</Button>}>
          <p>{words.once(created.name)}</p>
          <code>{created.token}</code>
        </Notice>
      )}
      <Loaded query={query}>
        {({ items }) => (
          <Table
            label={words.title}
            rows={items}
            keyOf={({ id }) => id}
            empty={<Empty icon="mdi:key-outline" title={words.none} hint={words.noneHint} />}
            columns={[
              { title: t.admin.name, cell: ({ name, scopes }) => <Named name={name} note={scopes ? t.admin.roles.count(scopes.length) : words.unlimited} /> },
              { title: words.user, fit: true, cell: ({ user_id }) => names.get(user_id) ?? user_id },
              { title: words.lastUsed, fit: true, minor: true, cell: ({ last_used_at }) => (last_used_at ? <Ago moment={last_used_at} /> : words.never) },
              { title: words.expires, fit: true, minor: true, cell: ({ expires_at }) => (!expires_at ? words.never : Date.parse(expires_at) < Date.now() ? <Badge tone="warning">{words.expired}</Badge> : <Ago moment={expires_at} />) },
            ]}
            actions={(token) => (
              <Button small aria-label={words.revokeNamed(token.name)} onClick={() => revoke(token)}>
                {words.revoke}
              </Button>
            )}
          />
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}

function TokenDialog({ onCreated, onClose }: Closable & { onCreated: (token: Schema<'CreatedToken'>) => void }): ReactNode {
  const me = useSession((state) => state.session?.user?.id ?? '');
  const users = [...useUserNames()].filter(([id]) => !Object.hasOwn(t.console.actors, id));
  const [{ name, user, days, isLimited, scopes }, bind] = useForm({ name: '', user: me, days: '90', isLimited: false, scopes: [] as string[] });
  const submit = async (): Promise<void> => {
    const expires_at = days ? new Date(Date.now() + Number(days) * day).toISOString() : undefined;
    onCreated(await api.post('/tokens', { body: { name, expires_at, user_id: user === me ? undefined : user, scopes: isLimited ? scopes : undefined } }));
  };
  return (
    <FormDialog title={words.new} action={t.actions.create} disabled={isLimited && scopes.length === 0} {...{ submit, onClose }}>
      <TextField label={t.admin.name} hint={words.nameHint} required {...bind('name')} />
      {useMay()('users') && <SelectField label={words.user} options={users} {...bind('user')} />}
      <SelectField label={words.expires} options={[...[7, 30, 90, 365].map((n) => [String(n), words.inDays(n)] as const), ['', words.never]]} {...bind('days')} />
      <Check label={words.limit} hint={words.limitHint} {...bind('isLimited')} />
      {isLimited && <PermissionChecks {...bind('scopes')} />}
    </FormDialog>
  );
}
