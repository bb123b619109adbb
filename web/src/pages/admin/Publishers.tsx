import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { Ago, Button, copyText, Empty, Loaded, Notice, Page } from '../../ui';
import { t } from '../../wording';
import { askToDelete, deleteItem, FormDialog, Named, refuseTaken, RowMenu, Table, TextField, useDialog, useForm, type Closable } from '../parts';

const words = t.bundles.publishers;

export default function Publishers(): ReactNode {
  const query = useQuery({ queryKey: ['publishers'], queryFn: () => api.get('/publishers') });
  const [dialog, open] = useDialog();
  const add = (
    <Button kind="primary" icon="mdi:plus" onClick={() => open((props) => <PublisherDialog {...props} />)}>
      {words.new}
    </Button>
  );
  return (
    <Page title={words.title} hint={words.hint} actions={add}>
      <Loaded query={query}>
        {({ own_key, items }) => (
          <>
            <OwnKey publicKey={own_key} />
            <Table
              label={words.title}
              rows={items}
              keyOf={({ name }) => name}
              empty={<Empty icon="mdi:certificate-outline" title={words.none} hint={words.noneHint} />}
              columns={[
                { title: t.admin.name, cell: ({ name }) => <Named name={name} /> },
                { title: words.key, cell: ({ public_key }) => <code className="clamp">{public_key}</code> },
                { title: t.admin.changed, fit: true, minor: true, cell: ({ changed_at }) => <Ago moment={changed_at} /> },
              ]}
              actions={({ name }) => <RowMenu name={name} items={[deleteItem(() => askToDelete(name, words.deleteHint, () => api.delete('/publishers/{name}', { path: { name } })))]} />}
            />
          </>
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}

function OwnKey({ publicKey }: { publicKey: string }): ReactNode {
  const copy = (
    <Button small icon="mdi:content-copy" onClick={() => void copyText(publicKey)}>
      {words.copyKey}
    </Button>
  );
  return (
    <Notice tone="accent" actions={copy}>
      <strong>{words.ownKey}</strong>
      <p>
        <code className="clamp">{publicKey}</code>
      </p>
      <p>{words.ownKeyHint}</p>
    </Notice>
  );
}

function PublisherDialog({ onClose }: Closable): ReactNode {
  const [{ name, key }, bind] = useForm({ name: '', key: '' });
  const submit = async (): Promise<unknown> => {
    refuseTaken(name, (await api.get('/publishers')).items.map((other) => other.name));
    return api.put('/publishers/{name}', { path: { name }, body: { public_key: key } });
  };
  return (
    <FormDialog title={words.new} action={words.trust} {...{ submit, onClose }}>
      <TextField label={t.admin.name} hint={words.nameHint} required {...bind('name')} />
      <TextField label={words.key} hint={words.keyHint} required {...bind('key')} />
    </FormDialog>
  );
}
