import './monitoring.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, type Schema } from '../../api/client';
import { useWorkflowNames } from '../../api/names';
import { useMay } from '../../api/session';
import { links } from '../../app/links';
import { Loaded, Page } from '../../ui';
import { formatDuration, formatMinute, formatNumber, t } from '../../wording';
import { Facts, SelectField, Stale, Table, useFilters } from '../parts';
import { Chart, type Series, type Step } from './Chart';
import { Workers } from './Workers';

const words = t.monitoring;
const spans = Object.keys(words.spans) as (keyof typeof words.spans)[];

const started: Series = { name: words.started, of: (step) => step.started, look: 'faint' };
const completed: Series = { name: words.completed, of: (step) => step.completed, look: 'plain' };
const failed: Series = { name: words.failed, of: (step) => step.failed, look: 'bad' };
const cancelled: Series = { name: words.cancelled, of: (step) => step.cancelled, look: 'faint' };
const longest: Series = { name: words.longest, of: (step) => step.longest_ms, look: 'faint' };
const mean: Series = { name: words.mean, of: (step) => step.mean_ms, look: 'plain' };
const queued: Series = { name: words.queued, of: (step) => step.queued, look: 'plain' };
const totals = [started, completed, failed, cancelled];

export default function Monitoring(): ReactNode {
  const { filter } = useFilters();
  const may = useMay();
  const span = spans.find((known) => known === filter('span').value) ?? 'day';
  const workflow = filter('workflow').value;
  const query = useQuery({ queryKey: ['activity', span, workflow], queryFn: () => api.get('/activity', { query: { span, workflow } }), placeholderData: keepPreviousData, refetchInterval: 10_000 });
  return (
    <Page title={words.title} hint={words.hint}>
      <div className="filters">
        <SelectField label={words.span} options={Object.entries(words.spans)} value={span} onChange={filter('span').onChange} />
        <SelectField label={words.workflow} options={[['', words.allWorkflows], ...useWorkflowNames()]} {...filter('workflow')} />
        {may('viewRuns') && (
          <Link className="button" href={links.failuresOf(workflow)}>
            {words.showFailed}
          </Link>
        )}
      </div>
      <Stale error={query.data ? query.error : null} />
      <Loaded query={query}>{(activity) => <Activity {...activity} />}</Loaded>
      {may('workers') && <Workers />}
    </Page>
  );
}

function Activity({ steps, step_seconds }: Schema<'Activity'>): ReactNode {
  const shared = { steps, stepLength: formatDuration(step_seconds * 1000) };
  return (
    <>
      <Facts facts={totals.map(({ name, of }) => [name, formatNumber(steps.reduce((sum, step) => sum + of(step), 0))])} />
      <div className="charts">
        <Chart {...shared} title={words.charts.runs} series={[started, completed]} />
        <Chart {...shared} title={words.charts.failures} series={[failed]} />
        <Chart {...shared} title={words.charts.durations} series={[longest, mean]} format={formatDuration} />
        <Chart {...shared} title={words.charts.queue} series={[queued]} />
      </div>
      <details className="figures">
        <summary>
          {words.figures} <span className="muted small">{words.perStep(shared.stepLength)}</span>
        </summary>
        <Figures steps={steps} />
      </details>
    </>
  );
}

function Figures({ steps }: { steps: Step[] }): ReactNode {
  const counts = [...totals, queued];
  const columnsOf = (series: Series[], format: (n: number) => string) => series.map(({ name, of }) => ({ title: name, fit: true, cell: (step: Step) => format(of(step)) }));
  return (
    <Table
      label={words.figures}
      rows={steps.filter((step) => counts.some(({ of }) => of(step) > 0)).reverse()}
      keyOf={({ at }) => at}
      empty={<p className="muted">{words.noFigures}</p>}
      columns={[{ title: words.when, cell: ({ at }) => formatMinute(at) }, ...columnsOf(counts, formatNumber), ...columnsOf([mean, longest], formatDuration)]}
    />
  );
}
