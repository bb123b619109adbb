import './models.css';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { useMay } from '../../api/session';
import { Button, Dialog, Empty, Loaded, Notice, Page } from '../../ui';
import { t } from '../../wording';
import { askToDelete, deleteItem, editItem, Named, Refusal, RowMenu, Table, useDialog, type Closable } from '../parts';
import { DefaultModels } from './DefaultModels';
import { modelsQuery } from './offered';
import { ProviderDialog } from './ProviderDialog';

type Provider = Schema<'Provider'>;

const words = t.models.providers;

export default function Providers(): ReactNode {
  const query = useQuery({ queryKey: ['providers'], queryFn: () => api.get('/providers') });
  const mayChange = useMay()('providers');
  const [dialog, open] = useDialog();
  const edit = (provider?: Provider) => () => open((props) => <ProviderDialog {...props} provider={provider} />);
  const actions = (provider: Provider): ReactNode => {
    const { name, stored } = provider;
    const remove = (): void => askToDelete(name, words.deleteHint, () => api.delete('/providers/{name}', { path: { name } }));
    return (
      <>
        <Button small aria-label={words.testNamed(name)} onClick={() => open((props) => <TestDialog {...props} name={name} />)}>
          {words.test}
        </Button>
        <RowMenu name={name} items={[editItem(edit(provider), stored ? undefined : words.override), stored && deleteItem(remove)]} />
      </>
    );
  };
  return (
    <Page title={words.title} hint={words.hint} actions={mayChange && <Button kind="primary" icon="mdi:plus" onClick={edit()}>{words.new}</Button>}>
      <Loaded query={query}>
        {(list) => (
          <>
            {list.items.map(({ name, problem }) => problem && <Notice key={name} tone="warning">{problem}</Notice>)}
            <Table
              label={words.title}
              rows={list.items}
              keyOf={({ name }) => name}
              actions={mayChange ? actions : undefined}
              empty={<Empty icon="mdi:creation-outline" title={words.none} hint={mayChange ? words.noneHint : t.admin.askAdmin} />}
              columns={[
                { title: t.admin.name, cell: ({ name, address }) => <Named name={name} note={address} /> },
                { title: words.kind, minor: true, cell: ({ kind }) => words.kinds[kind] },
                { title: words.key, minor: true, cell: ({ has_key }) => (has_key ? words.hasKey : <span className="muted">{words.noKey}</span>) },
                { title: t.admin.origin, minor: true, cell: ({ stored }) => words.origins[stored ? 'stored' : 'inherited'] },
              ]}
            />
            {list.items.length > 0 && <DefaultModels list={list} />}
          </>
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}

function TestDialog({ name, onClose }: Closable & { name: string }): ReactNode {
  const query = useQuery(modelsQuery(name));
  return (
    <Dialog title={words.testNamed(name)} onClose={onClose}>
      {query.error ? (
        <Refusal error={query.error} />
      ) : (
        <Loaded query={query}>
          {(names) => (
            <>
              <Notice tone="success">{words.works(names.length)}</Notice>
              <ul className="model-names" aria-label={words.itsModels}>
                {names.map((model) => (
                  <li key={model}>
                    <code>{model}</code>
                  </li>
                ))}
              </ul>
            </>
          )}
        </Loaded>
      )}
    </Dialog>
  );
}
