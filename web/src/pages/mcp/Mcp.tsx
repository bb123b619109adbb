import './mcp.css';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, type Schema } from '../../api/client';
import { useMay } from '../../api/session';
import { base } from '../../app/base';
import { pretty } from '../../json';
import { Ago, Badge, Button, copyText, Dialog, Empty, Loaded, Page, toast } from '../../ui';
import { t } from '../../wording';
import { act, askToDelete, deleteItem, editItem, Named, RowMenu, Table, useDialog, type Closable } from '../parts';
import { ServerDialog } from './ServerDialog';

type Server = Schema<'MCPServer'>;

const words = t.mcp;

const nameOf = ({ label, id }: Server): string => label ?? id;

export default function Mcp(): ReactNode {
  const mayAdminister = useMay()('nodeTypes');
  return (
    <Page title={words.title} hint={words.hint}>
      {mayAdminister && <Servers />}
      <Clients />
    </Page>
  );
}

function Servers(): ReactNode {
  const query = useQuery({ queryKey: ['mcp-servers'], queryFn: () => api.get('/mcp-servers') });
  const [dialog, open] = useDialog();
  const list = query.data;
  const edit = (server?: Server) => () => list && open((props) => <ServerDialog {...props} {...{ server, list }} />);
  const refresh = ({ id }: Server) => () => act(() => api.post('/mcp-servers/{id}/refresh', { path: { id } }).then((fresh) => toast(words.refreshed(nameOf(fresh), fresh.tools.length))));
  const remove = (server: Server) => () => askToDelete(nameOf(server), words.deleteHint, () => api.delete('/mcp-servers/{id}', { path: { id: server.id } }));
  return (
    <section className="mcp-part">
      <div className="row">
        <h2 className="grow">{words.servers}</h2>
        <Button kind="primary" icon="mdi:plus" disabled={!list} onClick={edit()}>
          {words.add}
        </Button>
      </div>
      <Loaded query={query}>
        {({ items }) => (
          <Table
            label={words.servers}
            rows={items}
            keyOf={({ id }) => id}
            empty={<Empty icon="mdi:connection" title={words.none} hint={words.noneHint} />}
            columns={[
              { title: t.admin.name, cell: (server) => <Named name={nameOf(server)} note={server.url ?? [server.command, ...(server.args ?? [])].join(' ')} /> },
              { title: words.tools, fit: true, cell: (server) => <Button small onClick={() => open((props) => <Tools {...props} server={server} />)}>{words.count(server.tools.length)}</Button> },
              { title: words.listed, fit: true, minor: true, cell: ({ listed_at }) => <Ago moment={listed_at} /> },
            ]}
            actions={(server) => <RowMenu name={nameOf(server)} items={[editItem(edit(server)), { label: words.refresh, icon: 'mdi:refresh', run: refresh(server) }, deleteItem(remove(server))]} />}
          />
        )}
      </Loaded>
      {dialog}
    </section>
  );
}

function Tools({ server, onClose }: Closable & { server: Server }): ReactNode {
  return (
    <Dialog size="wide" title={words.toolsOf(nameOf(server))} description={words.allTools(server.node_type)} onClose={onClose}>
      <div className="mcp-tools" tabIndex={0} role="group" aria-label={words.tools}>
        <Table
          label={words.tools}
          rows={server.tools}
          keyOf={({ node_type }) => node_type}
          empty={<p className="muted">{words.noTools}</p>}
          columns={[
            { title: t.admin.name, cell: ({ name, description }) => <Named name={name} note={description} /> },
            { title: words.nodeType, fit: true, minor: true, cell: ({ node_type }) => <code>{node_type}</code> },
            { title: words.confirmation, fit: true, cell: ({ asks }) => <Badge tone={asks ? 'warning' : 'success'}>{asks ? words.asks : words.runs}</Badge> },
          ]}
        />
      </div>
    </Dialog>
  );
}

function Clients(): ReactNode {
  const settings = pretty({ mcpServers: { weir: { type: 'http', url: `${location.origin}${base}/mcp`, headers: { Authorization: 'Bearer TOKEN' } } } });
  return (
    <section className="mcp-part">
      <h2>{words.clients}</h2>
      <p className="muted">{words.clientsHint}</p>
      <pre className="card mono" tabIndex={0} role="group" aria-label={words.snippet}>
        {settings}
      </pre>
      <div className="row">
        <Button icon="mdi:content-copy" onClick={() => void copyText(settings)}>
          {t.actions.copy}
        </Button>
        <Link href="/tokens" className="button">
          {words.getToken}
        </Link>
      </div>
    </section>
  );
}
