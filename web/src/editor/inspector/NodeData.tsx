import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api } from '../../api/client';
import { useRun, type Job } from '../../api/runs';
import { entriesOf, type Json } from '../../json';
import type { DocNode } from '../../model/document';
import { JobLog } from '../../pages/runs/JobLog';
import { StandInNotice } from '../../pages/runs/testMode';
import { Button, Empty, IconButton, JsonView, Loaded, Notice, Status } from '../../ui';
import { formatDuration, t } from '../../wording';
import { CommandButton } from '../CommandButton';
import { useEditor, useEditorState } from '../state/store';
import { mayPin, pin } from '../testing/actions';

const words = t.editor.data;
const limit = 20;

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

/** A node's jobs in a run, one at a time. */
function Jobs({ node, runId, total }: { node: DocNode; runId: string; total: number }): ReactNode {
  const [index, setIndex] = useState(0);
  // The first ordinal of each page that has been reached.
  const [starts, setStarts] = useState([0]);
  const page = Math.floor(index / limit);
  const from = starts[page];
  const query = useQuery({
    queryKey: ['run', runId, 'node', node.id, from],
    queryFn: () => api.get('/runs/{id}/jobs', { path: { id: runId }, query: { node: node.id, from, limit } }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <Loaded query={query}>
      {({ items, next }) => {
        const job = items[index % limit];
        const forward = (): void => {
          if (next) setStarts(starts.toSpliced(page + 1, 1, next));
          setIndex(index + 1);
        };
        return (
          job && (
            <>
              <div className="row">
                <Status status={job.status} />
                <span className="muted small grow">{job.reused ? words.reused : job.ended_at && formatDuration(Number(job.took_ms ?? 0))}</span>
                {total > 1 && (
                  <div className="tools small">
                    <IconButton small icon="mdi:chevron-left" label={words.previous} disabled={index === 0} onClick={() => setIndex(index - 1)} />
                    <span role="status">{words.job(index + 1, total)}</span>
                    <IconButton small icon="mdi:chevron-right" label={words.next} disabled={query.isPlaceholderData || (job === items.at(-1) && !next)} onClick={forward} />
                  </div>
                )}
              </div>
              <JobData node={node} job={job} />
            </>
          )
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
      {run && standing && !standing.skipped ? <Jobs key={run.id} node={node} runId={run.id} total={total} /> : earlier && <Outputs node={node} outputs={earlier} label={words.earlier} />}
      <div className="row">{writeButton}</div>
    </div>
  );
}
