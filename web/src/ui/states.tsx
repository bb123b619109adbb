import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { t } from '../wording';
import { Button } from './Button';
import { Icon } from './Icon';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

export const toneIcons: Record<Tone, string> = {
  neutral: 'mdi:information-outline',
  accent: 'mdi:information-outline',
  success: 'mdi:check-circle-outline',
  warning: 'mdi:alert-outline',
  danger: 'mdi:alert-circle-outline',
};

/** Says what is missing, and, in its hint and its children, what to do next. */
export function Empty({ icon, title, hint, children }: { icon: string; title: string; hint: string; children?: ReactNode }): ReactNode {
  return (
    <div className="state">
      <span className="state-icon">
        <Icon name={icon} size={24} />
      </span>
      <h2>{title}</h2>
      <p className="muted">{hint}</p>
      {children && <div className="row">{children}</div>}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="state muted" role="status">
      <Icon name="mdi:loading" size={24} spin />
      {t.states.loading}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry: () => void }): ReactNode {
  return (
    <Empty icon="mdi:alert-circle-outline" title={t.states.failed} hint={error.message}>
      <Button onClick={retry}>{t.actions.retry}</Button>
    </Empty>
  );
}

/** Shows a query's data once there is any, and until then its loading or failed state. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} retry={() => void query.refetch()} /> : <Loading />;
}

export function Notice({ tone, actions, children }: { tone: Tone; actions?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="notice" data-tone={tone} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon name={toneIcons[tone]} />
      <div className="grow">{children}</div>
      {actions}
    </div>
  );
}
