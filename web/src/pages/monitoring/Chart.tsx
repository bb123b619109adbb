import type { ReactNode } from 'react';
import type { Schema } from '../../api/client';
import { formatMinute, formatNumber, t } from '../../wording';

export type Step = Schema<'ActivityStep'>;

export interface Series {
  name: string;
  of: (step: Step) => number;
  look: 'faint' | 'plain' | 'bad';
}

interface ChartProps {
  title: string;
  steps: Step[];
  stepLength: string;
  /** Each is drawn in front of those before it. */
  series: Series[];
  format?: (n: number) => string;
}

export function Chart({ title, steps, stepLength, series, format = formatNumber }: ChartProps): ReactNode {
  const peak = Math.max(0, ...series.flatMap(({ of }) => steps.map(of)));
  const [first, last] = [steps.at(0), steps.at(-1)].map((step) => step && formatMinute(step.at));
  return (
    <section className="card stack tight">
      <div className="row">
        <h2 className="grow">{title}</h2>
        {series.length > 1 && series.map(({ name, look }) => (
          <span key={name} className="chart-key muted small" data-look={look}>
            {name}
          </span>
        ))}
      </div>
      <div className="muted small">{format(peak)}</div>
      <div className="chart" role="img" aria-label={t.monitoring.chartLabel(title, format(peak), stepLength)}>
        {steps.map((step) => (
          <div key={step.at} title={[formatMinute(step.at), ...series.map(({ name, of }) => `${name}: ${format(of(step))}`)].join('\n')}>
            {series.map(({ name, of, look }) => of(step) > 0 && <span key={name} data-look={look} style={{ height: `${(100 * of(step)) / peak}%` }} />)}
          </div>
        ))}
      </div>
      <div className="row muted small">
        <span className="grow">{first}</span>
        {last}
      </div>
    </section>
  );
}
