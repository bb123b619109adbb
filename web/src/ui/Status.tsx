import type { ReactNode } from 'react';
import { formatAgo, formatDate, t } from '../wording';
import { Icon } from './Icon';
import type { Tone } from './states';

type Known = keyof typeof t.status;

const looks: Record<Known, [Tone, string]> = {
  pending: ['neutral', 'mdi:clock-outline'],
  running: ['accent', 'mdi:loading'],
  waiting: ['warning', 'mdi:timer-sand'],
  interrupted: ['warning', 'mdi:timer-sand'],
  awaiting_input: ['warning', 'mdi:timer-sand'],
  paused: ['warning', 'mdi:pause'],
  completed: ['success', 'mdi:check'],
  failed: ['danger', 'mdi:alert-circle-outline'],
  max_iterations_exceeded: ['danger', 'mdi:sync-alert'],
  cancelled: ['neutral', 'mdi:cancel'],
  skipped: ['neutral', 'mdi:debug-step-over'],
};

/** How the status of a run or a job is shown. One that this app does not know is shown by its name. */
export function lookOf(status: string): { tone: Tone; icon: string; label: string } {
  if (!Object.hasOwn(looks, status)) return { tone: 'neutral', icon: 'mdi:circle-medium', label: status };
  const [tone, icon] = looks[status as Known];
  return { tone, icon, label: t.status[status as Known] };
}

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
}

export function Status({ status }: { status: string }): ReactNode {
  const { tone, icon, label } = lookOf(status);
  return (
    <Badge tone={tone}>
      <Icon name={icon} size={14} spin={status === 'running'} />
      {label}
    </Badge>
  );
}

export function Ago({ moment }: { moment: string }): ReactNode {
  return (
    <time dateTime={moment} title={formatDate(moment)}>
      {formatAgo(moment)}
    </time>
  );
}
