import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../../api/client';
import { useWorkflowNames } from '../../api/names';
import { usePages } from '../../api/pages';
import type { Run } from '../../api/runs';
import { Empty, lookOf, Page } from '../../ui';
import { t } from '../../wording';
import { NoMatch, Paged, SelectField, TextField, useFilters } from '../parts';
import { BulkActions, type RunQuery } from './BulkActions';
import { RunTable } from './RunTable';
import { sourceNames } from './summary';

const words = t.console.runs;
const statuses: Run['status'][] = ['pending', 'running', 'paused', 'completed', 'failed', 'max_iterations_exceeded', 'cancelled'];
const waits = [['person', words.forPerson], ['other', words.forOther]] as const;
const any = ['', words.any] as const;

/** The midnight, where the reader is, that starts a day or one after it. */
function midnight(day: string, later = 0): string | undefined {
  const moment = new Date(`${day}T00:00`);
  moment.setDate(moment.getDate() + later);
  return day && !Number.isNaN(moment.getTime()) ? moment.toISOString() : undefined;
}

export default function Runs(): ReactNode {
  const { filter, key, clear } = useFilters();
  const [workflow, status, source, from, to] = [filter('workflow'), filter('status'), filter('source'), filter('from'), filter('to')];
  const label = filter('label');
  const query: RunQuery = {
    workflow: workflow.value,
    status: statuses.find((known) => known === status.value),
    waits_for: waits.find(([known]) => known === status.value)?.[0],
    label: label.value.trim() ? [label.value] : undefined,
    source: source.value,
    since: midnight(from.value),
    until: midnight(to.value, 1),
  };
  const pages = usePages(['runs', key], (before: string | undefined) => api.get('/runs', { query: { ...query, before } }), { every: 3000, isSearch: true });
  const none = (
    <Empty icon="mdi:play-circle-outline" title={words.none} hint={words.noneHint}>
      <Link href="/" className="button">
        {t.shell.toWorkflows}
      </Link>
    </Empty>
  );
  return (
    <Page title={words.title} actions={key && <BulkActions query={query} />}>
      <div className="filters">
        <TextField label={words.label} type="search" placeholder={words.labelExample} {...label} />
        <SelectField label={words.workflow} options={[any, ...useWorkflowNames()]} {...workflow} />
        <SelectField label={words.status} options={[any, ...statuses.map((id) => [id, id === 'paused' ? words.waitingOrPaused : lookOf(id).label] as const), ...waits]} {...status} />
        <SelectField label={words.source} options={[any, ...sourceNames]} {...source} />
        <TextField label={words.from} type="date" max="9999-12-30" {...from} />
        <TextField label={words.to} type="date" max="9999-12-30" {...to} />
      </div>
      <Paged pages={pages}>{(runs) => <RunTable label={words.title} runs={runs} empty={key ? <NoMatch clear={clear} /> : none} />}</Paged>
    </Page>
  );
}
