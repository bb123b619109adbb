import cronstrue from 'cronstrue';
import type { Schema } from '../api/client';
import { formatList, formatNumber, plural } from './format';

type Plan = Schema<'SchedulePlan'>;

const moments = new Intl.DateTimeFormat(undefined, { weekday: 'short', year: 'numeric', month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23', timeZone: 'UTC' });
const weekdays = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const units = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/** Shows the clock's reading that the server wrote, which is in the schedule's zone and not the reader's. */
const reading = (moment: string): string => moments.format(new Date(`${moment.slice(0, 19)}Z`)).replace(/(\d\d:\d\d):00/, '$1');

function span(seconds: number): [count: number, unit: string] {
  const [unit, size] = units.find(([, size]) => seconds % size === 0) ?? ['second', 1];
  return [seconds / size, unit];
}

function when({ cron, every_seconds, at }: Plan): string | undefined {
  if (at) return `Once, on ${reading(at)}`;
  if (every_seconds) {
    const [count, unit] = span(every_seconds);
    return plural(count, { one: `Every ${unit}`, other: `Every # ${unit}s` });
  }
  if (!cron) return undefined;
  try {
    return cronstrue.toString(cron, { use24HourTimeFormat: true, verbose: /^\d+ \d+ \* \* \*$/.test(cron) });
  } catch {
    return `On the cron expression ${cron}`; // The server reads a few forms that have no words here.
  }
}

function describe(plan: Plan): string | undefined {
  const { from, until, days, max_runs, jitter } = plan;
  const ticks = when(plan);
  const parts = [
    ticks,
    from && `from ${from}`,
    until && `until ${until}`,
    days && `on ${formatList(days.map((day) => weekdays[day] ?? '?'))}`,
    max_runs && plural(max_runs, { one: 'once', other: 'at most # times' }),
    jitter && plural(jitter, { one: 'up to # second late', other: 'up to # seconds late' }),
  ];
  return ticks && parts.filter(Boolean).join(', ');
}

export const schedules = {
  describe,
  reading,
  plan: 'Schedule',
  next: (zone: string) => `Next firings, in ${zone}`,
  published: 'As published',
  notYet: 'It starts firing once the workflow is published.',
  differs: (plan: string) => `The published version has another schedule: ${plan}.`,
  blank: 'a blank one',
  counts: (runs: number, skips: number) => `${plural(runs, { one: '# run', other: '# runs' })}, ${formatNumber(skips)} skipped`,
  history: 'History',
  noHistory: 'It has not fired yet.',
  run: 'Started a run',
  reasons: {
    missed: 'Missed: no server was running',
    jitter: 'Skipped: the one before was still held back',
    overlap: 'Skipped: a run was unfinished',
    buffered: 'Kept for later: a run was unfinished',
    buffer_full: 'Skipped: one was waiting already',
    replaced: 'Skipped: the waiting one ran instead',
    cannot_start: 'Could not start',
  },
  config: {
    event: (type: string) => `FlowDrop trigger, on ${type}`,
    export: (label: string) => `Export ${label}`,
    delete: (label: string) => `Delete ${label}`,
    consequence: 'It starts no more runs, and its history is deleted.',
    imported: (id: string) => `The trigger ${id} is imported.`,
  },
};
