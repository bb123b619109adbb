import './apis.css';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { Ago, Badge, Button, Dialog, Empty, Loaded, Page } from '../../ui';
import { t } from '../../wording';
import { askToDelete, deleteItem, editItem, Named, RowMenu, Table, useDialog, type Closable } from '../parts';
import { ChoiceDialog, ImportDialog, type Api } from './dialogs';

const words = t.apis;

export default function Apis(): ReactNode {
  const query = useQuery({ queryKey: ['apis'], queryFn: () => api.get('/apis') });
  const [dialog, open] = useDialog();
  const all = query.data?.items;
  const load = (target?: Api) => () => all && open((props) => <ImportDialog {...props} {...{ target, all }} />);
  const edit = (target: Api) => () => open((props) => <ChoiceDialog {...props} target={target} all={[target]} />);
  const remove = ({ id, label }: Api) => () => askToDelete(label, words.deleteHint, () => api.delete('/apis/{id}', { path: { id } }));
  const add = (
    <Button kind="primary" icon="mdi:import" disabled={!all} onClick={load()}>
      {words.add}
    </Button>
  );
  return (
    <Page title={words.title} hint={words.hint} actions={add}>
      <Loaded query={query}>
        {({ items }) => (
          <Table
            label={words.title}
            rows={items}
            keyOf={({ id }) => id}
            empty={<Empty icon="mdi:api" title={words.none} hint={words.noneHint} />}
            columns={[
              { title: t.admin.name, cell: ({ label, base_url, operations }) => <Named name={label} note={base_url ?? operations[0]?.server} /> },
              { title: words.credential, fit: true, minor: true, cell: ({ credential }) => credential ?? <span className="muted">{words.noCredential}</span> },
              { title: words.operations, fit: true, cell: (each) => <Button small onClick={() => open((props) => <Operations {...props} of={each} />)}>{words.count(each.operations.length)}</Button> },
              { title: words.changed, fit: true, minor: true, cell: ({ changed_at }) => <Ago moment={changed_at} /> },
            ]}
            actions={(each) => <RowMenu name={each.label} items={[editItem(edit(each)), { label: words.again, icon: 'mdi:refresh', run: load(each) }, deleteItem(remove(each))]} />}
          />
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}

function Operations({ of, onClose }: Closable & { of: Api }): ReactNode {
  return (
    <Dialog size="wide" title={words.operationsOf(of.label)} onClose={onClose}>
      <div tabIndex={0} role="group" aria-label={words.operations}>
        <Table
          label={words.operations}
          rows={of.operations}
          keyOf={({ id }) => id}
          columns={[
            { title: t.admin.name, cell: ({ id, summary, method, path }) => <Named name={summary || id} note={`${method} ${path}`} /> },
            { title: words.nodeType, minor: true, cell: ({ node_type }) => <code>{node_type}</code> },
            { title: words.confirmation, fit: true, cell: ({ asks }) => <Badge tone={asks ? 'warning' : 'success'}>{asks ? words.asks : words.runs}</Badge> },
          ]}
        />
      </div>
    </Dialog>
  );
}
