import './run.css';
import { useQuery } from '@tanstack/react-query';
import { useMemo, useState, type ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { useCatalogQuery } from '../../api/catalog';
import { api } from '../../api/client';
import { useUserNames } from '../../api/names';
import { usePages } from '../../api/pages';
import { ApiError } from '../../api/request';
import { hasEnded, useLiveRun, type Run } from '../../api/runs';
import { links } from '../../app/links';
import { GraphView } from '../../graph/GraphView';
import { marksOfRun } from '../../graph/runMarks';
import { nameIn, readDoc, type Doc } from '../../model/document';
import { Button, Empty, Loaded, Notice, Page } from '../../ui';
import { formatDate, t } from '../../wording';
import { Transcript } from '../coding/Transcript';
import { Facts, More, Stale, useDialog } from '../parts';
import { RerunDialog, RunControls } from './controls';
import { RunData, StepData } from './details';
import { Labels } from './Labels';
import { RunNotices } from './RunNotices';
import type { Step } from './jobs';
import { RunTable } from './RunTable';
import { durationOf, isBuiltIn, RunStatus, sourceNames, versionOf } from './summary';
import { Timeline } from './Timeline';

const words = t.console.run;

export default function RunPage(): ReactNode {
  const { id = '' } = useParams();
  const run = useLiveRun(id);
  const doc = useQuery({ queryKey: ['run-workflow', id], queryFn: async () => readDoc((await api.get('/runs/{id}/workflow', { path: { id } })).document), staleTime: Infinity });
  if (run.error instanceof ApiError && run.error.status === 404) {
    return (
      <Empty icon="mdi:map-marker-question-outline" title={words.notFound} hint={words.notFoundHint}>
        <Link href="/runs" className="button primary">
          {t.shell.goTo(t.console.runs.title)}
        </Link>
      </Empty>
    );
  }
  return <Loaded query={run}>{(shown) => <Loaded query={doc}>{(drawn) => <RunView run={shown} doc={drawn} staleBy={run.error} />}</Loaded>}</Loaded>;
}

function RunView({ run, doc, staleBy }: { run: Run; doc: Doc; staleBy: Error | null }): ReactNode {
  const catalog = useCatalogQuery();
  const marks = useMemo(() => marksOfRun(run), [run]);
  const [dialog, open] = useDialog();
  const rerun = (from?: Step): void => open((props) => <RerunDialog {...props} {...{ run, doc }} step={from} />);
  // Until the reader picks, the step that failed is shown.
  const [picked, setPicked] = useState<{ step?: Step }>();
  const step = picked ? picked.step : run.error?.node_id ? { node: run.error.node_id } : undefined;
  const select = (next: Step | undefined): void => setPicked({ step: next });
  return (
    <Page title={doc.name || run.workflow_id} hint={!isBuiltIn(run) && <Link href={links.runsOf(run.workflow_id)}>{words.allRuns}</Link>} actions={<RunControls run={run} onRerun={() => rerun()} />}>
      <RunFacts run={run} />
      <Stale error={staleBy} />
      <Notices {...{ run, doc }} onSelect={select} />
      <div className="run-panes">
        <div className="card run-graph">
          <Loaded query={catalog}>{(types) => <GraphView label={words.graph} catalog={types} doc={doc} marks={marks} selected={step?.node} onSelect={(node) => select(node === undefined ? undefined : { node })} />}</Loaded>
        </div>
        <Timeline {...{ run, doc }} selected={step} onSelect={select} />
        {step ? <StepData {...{ run, doc, step }} onSelect={select} onRerun={rerun} /> : <RunData run={run} />}
      </div>
      {catalog.data && <Transcript {...{ run, doc }} catalog={catalog.data} />}
      <Children run={run} />
      {dialog}
    </Page>
  );
}

function RunFacts({ run }: { run: Run }): ReactNode {
  const { runs } = t.console;
  const status = (
    <span role="status" aria-label={runs.status}>
      <RunStatus run={run} />
    </span>
  );
  return (
    <Facts
      facts={[
        [runs.status, status],
        [runs.started, formatDate(run.started_at)],
        [runs.took, durationOf(run)],
        [t.models.usage.tokens, run.usage && t.models.usage.summary(run.usage)],
        [runs.version, versionOf(run)],
        [runs.source, run.parent_id ? <Link href={links.run(run.parent_id)}>{words.parent}</Link> : run.rerun_of ? <Link href={links.run(run.rerun_of)}>{words.earlier}</Link> : (sourceNames.get(run.source) ?? run.source)],
        [words.owner, useUserNames().get(run.owner_id)],
        [t.console.runs.labels, run.labels && <Labels labels={run.labels} />],
        [t.coding.home, run.home && !hasEnded(run) && <code>{run.home}</code>],
        [words.id, <code>{run.id}</code>],
      ]}
    />
  );
}

function Notices({ run, doc, onSelect }: { run: Run; doc: Doc; onSelect: (step: Step) => void }): ReactNode {
  const failed = run.error?.node_id;
  return (
    <>
      {run.error && (
        <Notice tone={run.status === 'cancelled' ? 'neutral' : 'danger'} actions={failed && <Button small onClick={() => onSelect({ node: failed })}>{words.showStep}</Button>}>
          {failed && <strong>{words.stoppedAt(nameIn(doc, failed))}</strong>} {run.error.message}
        </Notice>
      )}
      <RunNotices run={run} doc={doc} />
    </>
  );
}

function Children({ run }: { run: Run }): ReactNode {
  const pages = usePages(['run', run.id, 'children'], (before: string | undefined) => api.get('/runs', { query: { parent: run.id, before } }), { every: hasEnded(run) ? undefined : 3000 });
  if (!pages.data?.length) return <Stale error={hasEnded(run) ? pages.error : null} />;
  return (
    <section className="stack">
      <h2>{words.children}</h2>
      <RunTable label={words.children} runs={pages.data} />
      <More pages={pages} />
    </section>
  );
}
