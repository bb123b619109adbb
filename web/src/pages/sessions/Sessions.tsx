import { useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { api } from '../../api/client';
import { useWorkflowNames } from '../../api/names';
import { byOffset, usePages } from '../../api/pages';
import { useMay } from '../../api/session';
import { links } from '../../app/links';
import type { ChatSession } from '../../chat/transcript';
import { Ago, Badge, Button, Empty, Page, Status } from '../../ui';
import { t } from '../../wording';
import { FormDialog, Named, NoMatch, Paged, SelectField, Table, useDialog, useFilters, type Closable } from '../parts';
import { SessionMenu } from './SessionMenu';

const words = t.chat.sessions;
const any = ['', t.console.runs.any] as const;
const kinds = ['published', 'visitor', 'draft'] as const;

function BeginDialog({ workflow, onClose }: Closable & { workflow: string }): ReactNode {
  const [, navigate] = useLocation();
  const names = useWorkflowNames();
  const [picked, setPicked] = useState(workflow);
  const workflow_id = picked || ([...names.keys()][0] ?? '');
  const submit = async (): Promise<void> => navigate(links.session((await api.post('/sessions', { body: { workflow_id } })).id));
  return (
    <FormDialog title={words.begin} description={words.beginHint} action={words.start} disabled={!workflow_id} {...{ submit, onClose }}>
      <SelectField label={words.workflow} options={[...names]} value={workflow_id} onChange={setPicked} />
    </FormDialog>
  );
}

function Who({ owner_id, owner_name, draft }: ChatSession): ReactNode {
  return (
    <span className="row">
      {owner_id ? (owner_name ?? owner_id) : words.visitor}
      {draft && <Badge>{words.test}</Badge>}
    </span>
  );
}

export default function Sessions(): ReactNode {
  const [may, names] = [useMay(), useWorkflowNames()];
  const [dialog, open] = useDialog();
  const { filter, key, clear } = useFilters();
  const [workflow, kind] = [filter('workflow'), filter('kind')];
  const read = byOffset((offset) => api.get('/sessions', { query: { offset, workflow: workflow.value, kind: kinds.find((known) => known === kind.value) } }));
  const pages = usePages(['sessions', key], read, { every: 5000, isSearch: true });
  const begin = may('chat') && (
    <Button kind="primary" icon="mdi:plus" onClick={() => open((props) => <BeginDialog workflow={workflow.value} {...props} />)}>
      {words.begin}
    </Button>
  );
  return (
    <Page title={words.title} hint={words.hint} actions={begin}>
      <div className="filters">
        <SelectField label={words.workflow} options={[any, ...names]} {...workflow} />
        <SelectField label={words.kind} options={[any, ...kinds.map((id) => [id, words.kinds[id]] as const)]} {...kind} />
      </div>
      <Paged pages={pages}>
        {(rows) => (
          <Table
            label={words.title}
            rows={rows}
            keyOf={({ id }) => id}
            empty={key ? <NoMatch clear={clear} /> : <Empty icon="mdi:forum-outline" title={words.none} hint={words.noneHint} />}
            columns={[
              { title: words.name, cell: ({ id, name, workflow_id }) => <Named name={<Link href={links.session(id)}>{name || words.unnamed}</Link>} note={names.get(workflow_id) ?? workflow_id} /> },
              { title: words.with, fit: true, minor: true, cell: (session) => <Who {...session} /> },
              { title: t.console.runs.status, fit: true, cell: ({ status }) => status !== 'idle' && <Status status={status} /> },
              { title: words.active, fit: true, minor: true, cell: ({ changed_at }) => <Ago moment={changed_at} /> },
            ]}
            actions={(session) => <SessionMenu {...{ session, open }} />}
          />
        )}
      </Paged>
      {dialog}
    </Page>
  );
}
