import './models.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, type Schema } from '../../api/client';
import { useWorkflowNames } from '../../api/names';
import { links } from '../../app/links';
import { Empty, Loaded, Page } from '../../ui';
import { formatDay, formatNumber, t } from '../../wording';
import { Facts, Named, SelectField, Stale, Table, useFilters } from '../parts';

type Share = Schema<'UsageShare'>;

const words = t.models.usage;
const spans = [1, 7, 30, 90, 365];

const tokensOf = ({ input_tokens, output_tokens }: Schema<'Usage'>): number => input_tokens + output_tokens;

export default function Usage(): ReactNode {
  const { filter } = useFilters();
  const names = useWorkflowNames();
  const days = spans.find((span) => String(span) === filter('days').value) ?? 30;
  const workflow = filter('workflow').value || undefined;
  const query = useQuery({ queryKey: ['usage', days, workflow], queryFn: () => api.get('/usage', { query: { days, workflow } }), placeholderData: keepPreviousData });
  return (
    <Page title={words.title} hint={words.hint}>
      <div className="filters">
        <SelectField label={words.span} options={spans.map((span) => [String(span), words.lastDays(span)])} value={String(days)} onChange={filter('days').onChange} />
        <SelectField label={words.workflow} options={[['', words.allWorkflows], ...names]} {...filter('workflow')} />
      </div>
      <Loaded query={query}>
        {(report) =>
          report.total.calls === 0 ? (
            <Empty icon="mdi:chart-bar" title={words.none} hint={words.noneHint} />
          ) : (
            <>
              <Stale error={query.error} />
              <Overview report={report} />
              <div className="usage-shares">
                <Shares title={words.byWorkflow} of={words.workflow} shares={report.workflows} nameOf={(id) => <Link href={links.runsOf(id)}>{names.get(id) ?? id}</Link>} />
                <Shares title={words.byModel} of={words.model} shares={report.models} nameOf={(model) => model} />
              </div>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Overview({ report: { total, days } }: { report: Schema<'UsageReport'> }): ReactNode {
  return (
    <section className="card stack padded usage-overview">
      <Facts
        facts={[
          [words.tokens, formatNumber(tokensOf(total))],
          [words.input, formatNumber(total.input_tokens)],
          [words.output, formatNumber(total.output_tokens)],
          [words.calls, formatNumber(total.calls)],
        ]}
      />
      {days.length > 1 && <Chart days={days} />}
    </section>
  );
}

function Chart({ days }: { days: Share[] }): ReactNode {
  const most = Math.max(1, ...days.map(tokensOf));
  const height = (tokens: number): string => `${(100 * tokens) / most}%`;
  const [first, last] = [days.at(0), days.at(-1)].map((day) => day && formatDay(day.name));
  return (
    <div className="stack tight">
      <div className="row muted small">
        <span className="grow">{formatNumber(most)}</span>
        <span className="usage-key input-tokens" /> {words.input}
        <span className="usage-key output-tokens" /> {words.output}
      </div>
      <ol className="usage-chart" aria-label={words.byDay}>
        {days.map((day) => {
          const text = `${formatDay(day.name)}: ${words.summary(day)}`;
          return (
            <li key={day.name} title={text} aria-label={text} aria-hidden={day.calls === 0}>
              <span className="output-tokens" style={{ height: height(day.output_tokens) }} />
              <span className="input-tokens" style={{ height: height(day.input_tokens) }} />
            </li>
          );
        })}
      </ol>
      <div className="row muted small">
        <span className="grow">{first}</span>
        {last}
      </div>
    </div>
  );
}

function Shares({ title, of, shares, nameOf }: { title: string; of: string; shares: Share[]; nameOf: (name: string) => ReactNode }): ReactNode {
  return (
    <section className="stack">
      <h2>{title}</h2>
      <Table
        label={title}
        rows={shares}
        keyOf={({ name }) => name}
        columns={[
          { title: of, cell: ({ name }) => <Named name={nameOf(name)} /> },
          { title: words.calls, fit: true, minor: true, cell: ({ calls }) => formatNumber(calls) },
          { title: words.input, fit: true, cell: ({ input_tokens }) => formatNumber(input_tokens) },
          { title: words.output, fit: true, cell: ({ output_tokens }) => formatNumber(output_tokens) },
        ]}
      />
    </section>
  );
}
