import type { ReactNode } from 'react';
import { hasEnded, type Job, type Run } from '../../api/runs';
import { useMay } from '../../api/session';
import { entriesOf, isObject, type Json } from '../../json';
import { nameIn, type Doc } from '../../model/document';
import { Button, IconButton, JsonView, Loaded, lookOf, Notice, Status } from '../../ui';
import { formatDate, formatDuration, formatNumber, t } from '../../wording';
import { Facts, More, SelectField } from '../parts';
import { firstToList, tellingJob, useJobs, useWholeJob, type Step } from './jobs';
import { JobLog } from './JobLog';
import { StandInNotice } from './testMode';

const words = t.console.run;

function Data({ label, value, none }: { label: string; value: Json | undefined; none?: string }): ReactNode {
  const isEmpty = value === undefined || value === null || (isObject(value) && entriesOf(value).length === 0);
  if (isEmpty && !none) return null;
  return (
    <div className="stack tight">
      <h3>{label}</h3>
      {isEmpty ? <p className="muted">{none}</p> : <JsonView label={label} value={value ?? null} />}
    </div>
  );
}

export function RunData({ run }: { run: Run }): ReactNode {
  return (
    <section className="card stack" aria-label={words.whole}>
      <div>
        <h2>{words.whole}</h2>
        <p className="muted small">{words.pickStep}</p>
      </div>
      <Data label={words.input} value={run.inputs} none={words.nothing} />
      <Data label={words.message} value={run.message} />
      <Data label={words.event} value={run.event} />
      <Data label={words.output} value={run.outputs} none={hasEnded(run) ? words.nothing : words.notYet} />
    </section>
  );
}

interface StepDataProps {
  run: Run;
  doc: Doc;
  step: Step;
  onSelect: (step: Step | undefined) => void;
  onRerun: (step: Step) => void;
}

export function StepData({ run, doc, step, onSelect, onRerun }: StepDataProps): ReactNode {
  const may = useMay();
  const state = run.nodes.find(({ node_id }) => node_id === step.node);
  const first = firstToList(run, step);
  const pages = useJobs(run, step.node, first);
  const jobs = pages.data ?? [];
  const job = jobs.find(({ ordinal }) => ordinal === step.job) ?? tellingJob(jobs);
  const nameOf = ({ ordinal, round, status }: Job): [string, string] => [String(ordinal), words.job(round, ordinal, lookOf(status).label)];
  return (
    <section className="card stack" aria-label={words.step}>
      <div className="row wrap">
        <h2>{nameIn(doc, step.node)}</h2>
        <span className="grow">{state && state.status !== 'idle' && <Status status={job?.status ?? state.status} />}</span>
        {job && hasEnded(run) && may('launch') && (
          <Button small icon="mdi:replay" onClick={() => onRerun({ node: step.node, job: job.ordinal })}>
            {words.againFromHere}
          </Button>
        )}
        <IconButton small icon="mdi:close" label={words.showWhole} onClick={() => onSelect(undefined)} />
      </div>
      {state?.skipped && <Notice tone="neutral">{state.skipped}</Notice>}
      {job && (jobs.length > 1 || first > 0) && <SelectField label={words.rounds} options={jobs.map(nameOf)} value={String(job.ordinal)} onChange={(ordinal) => onSelect({ ...step, job: Number(ordinal) })} />}
      <Loaded query={pages}>{() => (job ? <PickedJob key={job.id} run={run} job={job} /> : !state?.skipped && <p className="muted">{hasEnded(run) ? words.neverRan : words.notReached}</p>)}</Loaded>
      <More pages={pages} />
    </section>
  );
}

function PickedJob({ run, job }: { run: Run; job: Job }): ReactNode {
  return <Loaded query={useWholeJob(run, job)}>{(whole) => <JobData job={whole} />}</Loaded>;
}

function JobData({ job }: { job: Job }): ReactNode {
  const { error, children } = job;
  return (
    <>
      <Facts
        facts={[
          [t.console.runs.started, job.started_at && formatDate(job.started_at)],
          [t.console.runs.took, job.took_ms !== undefined && !job.reused && formatDuration(Number(job.took_ms))],
          [t.models.usage.tokens, job.usage && t.models.usage.summary(job.usage)],
          [words.calledAs, job.tool_call?.name],
          [words.retries, job.retries && formatNumber(job.retries)],
          [words.nextTry, job.retry_at && formatDate(job.retry_at)],
          [words.children, children && words.progress(children)],
        ]}
      />
      <StandInNotice job={job} />
      {job.reused && <Notice tone="neutral">{words.reusedHint}</Notice>}
      {error && (
        <Notice tone={job.routed ? 'warning' : 'danger'}>
          <p>{error.message}</p>
          <code>{error.code}</code> {job.routed && (job.tool_call ? words.toldToModel : words.routed)}
        </Notice>
      )}
      {job.warnings?.map((warning, i) => (
        <Notice key={i} tone="warning">
          {warning}
        </Notice>
      ))}
      <JobLog job={job} />
      <Data label={words.errorDetails} value={error?.details} />
      <Data label={words.input} value={job.inputs} none={words.noInput} />
      <Data label={words.output} value={job.outputs} />
      {job.artifacts?.map(({ type, payload }, i) => <Data key={i} label={t.chat.artifact(type)} value={payload} />)}
      <Data label={words.replies} value={job.replies} />
    </>
  );
}
