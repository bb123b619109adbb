import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { useCredentials, type Credential } from '../../api/credentials';
import { useMay } from '../../api/session';
import { Ago, Badge, Button, Empty, Loaded, Page } from '../../ui';
import { formatList, t } from '../../wording';
import { act, askToDelete, deleteItem, editItem, Named, RowMenu, Table, useDialog, type Column } from '../parts';
import { CredentialDialog } from './CredentialDialog';

const [words, shared] = [t.credentials, t.admin.secrets];

function connect(name: string): void {
  act(async () => location.assign((await api.post('/credentials/{name}/consent', { path: { name } })).url));
}

function State({ credential: { name, kind, ready, problem }, mayChange }: { credential: Credential; mayChange: boolean }): ReactNode {
  const label = kind === 'oauth2_code' ? words.connected : words.ready;
  return (
    <div className="stack tight">
      <div className="row">
        <Badge tone={ready ? 'success' : 'warning'}>{ready ? label : words.notConnected}</Badge>
        {!ready && mayChange && (
          <Button small onClick={() => connect(name)}>
            {words.connect}
          </Button>
        )}
      </div>
      {problem && <p className="muted small">{problem}</p>}
    </div>
  );
}

export default function Credentials(): ReactNode {
  const [query, mayChange] = [useCredentials(), useMay()('secrets')];
  const [dialog, open] = useDialog();
  const edit = (credential?: Credential) => () => open((props) => <CredentialDialog {...props} credential={credential} />);
  const menu = (credential: Credential): ReactNode => (
    <RowMenu
      name={credential.name}
      items={[
        editItem(edit(credential)),
        credential.kind === 'oauth2_code' && credential.ready && { label: words.reconnect, icon: 'mdi:connection', run: () => connect(credential.name) },
        deleteItem(() => askToDelete(credential.name, words.breaksUsers, () => api.delete('/credentials/{name}', { path: { name: credential.name } }))),
      ]}
    />
  );
  const columns: Column<Credential>[] = [
    { title: t.admin.name, cell: ({ name, kind, description }) => <Named name={name} note={description || words.kinds[kind]} /> },
    { title: words.state, cell: (credential) => <State {...{ credential, mayChange }} /> },
    { title: shared.hosts, minor: true, cell: ({ hosts }) => formatList(hosts) },
    { title: shared.workflows, minor: true, cell: ({ workflows }) => formatList(workflows) || <span className="muted">{shared.all}</span> },
    { title: t.admin.changed, fit: true, cell: ({ changed_at }) => <Ago moment={changed_at} /> },
  ];
  const empty = <Empty icon="mdi:key-outline" title={words.none} hint={mayChange ? words.noneHint : t.admin.askAdmin} />;
  return (
    <Page title={words.title} hint={words.hint} actions={mayChange && <Button kind="primary" icon="mdi:plus" onClick={edit()}>{words.new}</Button>}>
      <Loaded query={query}>{({ items }) => <Table label={words.title} rows={items} keyOf={({ name }) => name} actions={mayChange ? menu : undefined} {...{ columns, empty }} />}</Loaded>
      {dialog}
    </Page>
  );
}
