import type { ReactNode } from 'react';
import type { Schema } from '../../api/client';
import { t } from '../../wording';

/** The lines that a job has printed. */
export function JobLog({ job: { logs } }: { job: Pick<Schema<'Job'>, 'logs'> }): ReactNode {
  if (!logs) return null;
  return (
    <section className="stack tight" aria-label={t.value.log}>
      <h3 className="small">{t.value.log}</h3>
      <pre className="card job-log" tabIndex={0}>
        {logs.join('\n')}
      </pre>
    </section>
  );
}
