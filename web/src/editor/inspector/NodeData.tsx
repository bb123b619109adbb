import { useState, type ReactNode } from 'react';
import { useRun, type Job, type Run } from '../../api/runs';
import { entriesOf, type Json } from '../../json';
import type { DocNode } from '../../model/document';
import { JobLog } from '../../pages/runs/JobLog';
import { firstToList, useJobs, useWholeJob } from '../../pages/runs/jobs';
import { StandInNotice } from '../../pages/runs/testMode';
import { Button, Empty, IconButton, JsonView, Loaded, Notice, Status, toastError } from '../../ui';
import { formatDuration, t } from '../../wording';
import { CommandButton } from '../CommandButton';
import { useEditor, useEditorState } from '../state/store';
import { mayPin, pin } from '../testing/pins';

const words = t.editor.data;

function Value({ label, value, children }: { label: string; value: Json; children?: ReactNode }): ReactNode {
  return (
    <div className="stack tight">
      <div className="row">
        <h2 className="section-title grow">{label}</h2>
        {children}
      </div>
      <JsonView label={label} value={value} />
    </div>
  );
}

function Outputs({ node, outputs, label }: { node: DocNode; outputs: NonNullable<Job['outputs']>; label: string }): ReactNode {
  const editor = useEditor();
  return (
    <Value label={label} value={outputs}>
      {mayPin(editor, node) && (
        <Button small icon="mdi:pin-outline" onClick={() => pin(editor, node.id, outputs)}>
          {words.pin}
        </Button>
      )}
    </Value>
  );
}

function JobData({ node, job }: { node: DocNode; job: Job }): ReactNode {
  return (
    <>
      <StandInNotice job={job} />
      {job.error && <Notice tone="danger">{job.error.message}</Notice>}
      {job.warnings?.map((warning, i) => (
        <Notice key={i} tone="warning">
          {warning}
        </Notice>
      ))}
      <JobLog job={job} />
      {entriesOf(job.inputs).length > 0 && <Value label={words.input} value={job.inputs} />}
      {job.outputs && <Outputs node={node} outputs={job.outputs} label={words.output} />}
      {job.outputs && entriesOf(job.outputs).length === 0 && <p className="muted small">{words.noOutput}</p>}
      {job.error?.details && <Value label={words.error} value={job.error.details} />}
    </>
  );
}

function PickedJob({ node, run, job }: { node: DocNode; run: Run; job: Job }): ReactNode {
  return <Loaded query={useWholeJob(run, job)}>{(whole) => <JobData node={node} job={whole} />}</Loaded>;
}

/** A node's jobs in a run, one at a time. Until the author picks, it shows one that failed. */
function Jobs({ node, run, total }: { node: DocNode; run: Run; total: number }): ReactNode {
  const [fromStart, setFromStart] = useState(false);
  const first = fromStart ? 0 : firstToList(run, { node: node.id });
  const toStart = first > 0 && <IconButton small icon="mdi:page-first" label={words.first} onClick={() => setFromStart(true)} />;
  return <JobsFrom key={first} {...{ node, run, total, first, toStart }} />;
}

/** `first` is 0, or else so late that one page holds the rest. */
function JobsFrom({ node, run, total, first, toStart }: { node: DocNode; run: Run; total: number; first: number; toStart: ReactNode }): ReactNode {
  const pages = useJobs(run, node.id, first);
  const [picked, setPicked] = useState<number>();
  return (
    <Loaded query={pages}>
      {(jobs) => {
        const index = picked ?? Math.max(0, jobs.findLastIndex(({ status }) => status === 'failed'));
        const [job, isLast, count] = [jobs[index], index === jobs.length - 1, Math.max(total, jobs.length)];
        const before = first > 0 ? total - jobs.length : 0;
        const forward = async (): Promise<void> => {
          setPicked(index);
          if (isLast) await pages.fetchNextPage({ throwOnError: true });
          setPicked(index + 1);
        };
        if (!job) return toStart;
        return (
          <>
            <div className="row">
              <Status status={job.status} />
              <span className="muted small grow">{job.reused ? words.reused : job.ended_at && formatDuration(Number(job.took_ms ?? 0))}</span>
              {count > 1 && (
                <div className="tools small">
                  {toStart}
                  <IconButton small icon="mdi:chevron-left" label={words.previous} disabled={index === 0} onClick={() => setPicked(index - 1)} />
                  <span role="status">{words.job(before + index + 1, count)}</span>
                  <IconButton small icon="mdi:chevron-right" label={words.next} disabled={isLast && !pages.hasNextPage} onClick={() => void forward().catch(toastError)} />
                </div>
              )}
            </div>
            <PickedJob key={job.id} {...{ node, run, job }} />
          </>
        );
      }}
    </Loaded>
  );
}

/** What went in and came out in the run that is shown, or else the pinned output. */
export function NodeData({ node }: { node: DocNode }): ReactNode {
  const editor = useEditor();
  const pinned = useEditorState((state) => state.pins.get(node.id));
  const earlier = useEditorState((state) => state.outputs.get(node.id));
  const run = useRun(useEditorState((state) => state.runId)).data;
  const standing = run?.nodes.find(({ node_id, status }) => node_id === node.id && status !== 'idle');
  const write = (): void => editor.open({ kind: 'pin', node: node.id });
  const writeButton = mayPin(editor, node) && <Button onClick={write}>{words.write}</Button>;
  if (pinned) {
    return (
      <div className="stack padded">
        <Notice tone="accent">{words.pinnedHint}</Notice>
        <Value label={words.pinned} value={pinned}>
          <Button small onClick={write}>
            {words.edit}
          </Button>
          <Button small icon="mdi:pin-off-outline" onClick={() => pin(editor, node.id, undefined)}>
            {words.unpin}
          </Button>
        </Value>
      </div>
    );
  }
  if (!standing && !earlier) {
    return (
      <Empty icon="mdi:database-outline" title={words.none} hint={words.noneHint}>
        <CommandButton id="runUpTo" named />
        {writeButton}
      </Empty>
    );
  }
  const total = (standing?.completed ?? 0) + (standing?.failed ?? 0);
  return (
    <div className="stack padded">
      {standing?.skipped && <Notice tone="neutral">{standing.skipped}</Notice>}
      {run && standing && !standing.skipped ? <Jobs key={run.id} {...{ node, run, total }} /> : earlier && <Outputs node={node} outputs={earlier} label={words.earlier} />}
      <div className="row">{writeButton}</div>
    </div>
  );
}
