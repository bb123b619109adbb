import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Schema } from '../../api/client';
import { useWorkflowNames } from '../../api/names';
import { links } from '../../app/links';
import { Ago, Status } from '../../ui';
import { formatDuration, t } from '../../wording';
import { Named, Table } from '../parts';
import { Labels } from './Labels';

type Summary = Schema<'RunSummary'>;

const words = t.console.runs;
export const sourceNames = new Map(Object.entries(words.sources));

const builtInNames = new Map(Object.entries(words.builtIn));

/** No stored workflow's id starts with a dot. */
export const isBuiltIn = (run: Summary): boolean => run.workflow_id.startsWith('.');

export const versionOf = (run: Summary): string => (isBuiltIn(run) ? words.shipped : words.versionOf(run.version));

/** The server calls a run paused whether it is held back or only waits. */
export const isHeld = (run: Summary): boolean => run.signal === 'pause' || (run.status === 'paused' && !!run.reason);

export function RunStatus({ run }: { run: Summary }): ReactNode {
  return <Status status={run.status === 'paused' && !isHeld(run) ? 'waiting' : run.status} />;
}

export const durationOf = ({ started_at, ended_at }: Summary): string | undefined => ended_at && formatDuration(Date.parse(ended_at) - Date.parse(started_at));

export function RunTable({ label, runs, empty }: { label: string; runs: Summary[]; empty?: ReactNode }): ReactNode {
  const names = useWorkflowNames();
  return (
    <Table
      {...{ label, empty }}
      rows={runs}
      keyOf={({ id }) => id}
      columns={[
        { title: words.workflow, cell: ({ id, workflow_id, error }) => <Named name={<Link href={links.run(id)}>{names.get(workflow_id) ?? builtInNames.get(workflow_id) ?? workflow_id}</Link>} note={error?.message} /> },
        ...(runs.some(({ labels }) => labels) ? [{ title: t.support.labels, minor: true, cell: ({ labels }: Summary) => <Labels labels={labels} /> }] : []),
        { title: words.status, fit: true, cell: (run) => <RunStatus run={run} /> },
        { title: words.source, fit: true, minor: true, cell: ({ source, parent_id }) => (parent_id ? words.child : (sourceNames.get(source) ?? source)) },
        { title: words.version, fit: true, minor: true, cell: versionOf },
        { title: words.started, fit: true, cell: ({ started_at }) => <Ago moment={started_at} /> },
        { title: words.took, fit: true, minor: true, cell: durationOf },
      ]}
    />
  );
}
