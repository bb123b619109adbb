import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Schema } from '../../api/client';
import { useWorkflowNames } from '../../api/names';
import { links } from '../../app/links';
import { Ago } from '../../ui';
import { t } from '../../wording';
import { Named, Table } from '../parts';
import { Labels } from './Labels';
import { durationOf, RunStatus, sourceNames, versionOf } from './summary';

type Summary = Schema<'RunSummary'>;

const words = t.console.runs;
const builtInNames = new Map(Object.entries(words.builtIn));

export function RunTable({ label, runs, empty }: { label: string; runs: Summary[]; empty?: ReactNode }): ReactNode {
  const names = useWorkflowNames();
  return (
    <Table
      {...{ label, empty }}
      rows={runs}
      keyOf={({ id }) => id}
      columns={[
        { title: words.workflow, cell: ({ id, workflow_id, error }) => <Named name={<Link href={links.run(id)}>{names.get(workflow_id) ?? builtInNames.get(workflow_id) ?? workflow_id}</Link>} note={error?.message} /> },
        ...(runs.some(({ labels }) => labels) ? [{ title: words.labels, minor: true, cell: ({ labels }: Summary) => <Labels labels={labels} /> }] : []),
        { title: words.status, fit: true, cell: (run) => <RunStatus run={run} /> },
        { title: words.source, fit: true, minor: true, cell: ({ source, parent_id }) => (parent_id ? words.child : (sourceNames.get(source) ?? source)) },
        { title: words.version, fit: true, minor: true, cell: versionOf },
        { title: words.started, fit: true, cell: ({ started_at }) => <Ago moment={started_at} /> },
        { title: words.took, fit: true, minor: true, cell: durationOf },
      ]}
    />
  );
}
