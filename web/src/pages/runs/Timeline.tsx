import type { ReactNode } from 'react';
import type { Job, Run } from '../../api/runs';
import { nameIn, type Doc } from '../../model/document';
import { Icon, lookOf } from '../../ui';
import { formatDuration, t } from '../../wording';
import { Paged } from '../parts';
import { tellingJob, useJobs, type Step } from './jobs';

const words = t.console.run;

interface TimelineProps {
  run: Run;
  doc: Doc;
  selected?: Step;
  onSelect: (step: Step) => void;
}

type Span = [start: number, end: number];

function spanOf({ started_at, ended_at }: Job, now: number): Span | undefined {
  return started_at ? [Date.parse(started_at), ended_at ? Date.parse(ended_at) : now] : undefined;
}

/** Each job in order, with a bar for when it ran, and then the nodes that were skipped. */
export function Timeline({ run, doc, selected, onSelect }: TimelineProps): ReactNode {
  const pages = useJobs(run);
  const now = run.ended_at ? Date.parse(run.ended_at) : pages.dataUpdatedAt;
  const start = Date.parse(run.started_at);
  const length = (pages.data ?? []).reduce((most, job) => Math.max(most, (spanOf(job, now)?.[1] ?? 0) - start), 1);
  const share = (ms: number): string => `${(100 * Math.max(0, ms)) / length}%`;
  const telling = tellingJob(pages.data?.filter((job) => job.node_id === selected?.node) ?? []);

  const row = (step: Step, status: string, job?: Job): ReactNode => {
    const { tone, icon, label } = lookOf(status);
    const span = job && spanOf(job, now);
    const isCurrent = selected?.node === step.node && (selected.job ?? telling?.ordinal) === step.job;
    return (
      <li key={`${step.job} ${step.node}`}>
        <button type="button" data-tone={tone} aria-current={isCurrent} onClick={() => onSelect(step)}>
          <span role="img" aria-label={label}>
            <Icon name={icon} size={16} spin={status === 'running'} />
          </span>
          <span className="truncate">
            {job?.tool_call && <span className="muted">↳ </span>}
            {nameIn(doc, step.node)} {!!job?.round && <span className="muted small">{words.round(job.round)}</span>}
          </span>
          <span className="timeline-track">{span && <span style={{ left: share(span[0] - start), width: share(span[1] - span[0]) }} />}</span>
          <span className="muted small">{job?.reused ? words.reused : job?.stood_in ? t.testMode.standIn : job?.took_ms === undefined ? label : formatDuration(Number(job.took_ms))}</span>
        </button>
      </li>
    );
  };
  return (
    <section className="card stack" aria-label={words.timeline}>
      <h2>{words.timeline}</h2>
      <Paged pages={pages}>
        {(jobs) => (
          <>
            {jobs.length === 0 && <p className="muted">{words.noJobs}</p>}
            <ol className="plain-list timeline">
              {jobs.map((job) => row({ node: job.node_id, job: job.ordinal }, job.status, job))}
              {run.nodes.map(({ node_id, skipped }) => skipped && !jobs.some((job) => job.node_id === node_id) && row({ node: node_id }, 'skipped'))}
            </ol>
          </>
        )}
      </Paged>
    </section>
  );
}
