// How a run is summed up, in a list, on its page and in the editor.
import type { ReactNode } from 'react';
import type { Schema } from '../../api/client';
import { Status } from '../../ui';
import { formatDuration, t } from '../../wording';

type Summary = Schema<'RunSummary'>;

const words = t.console.runs;

export const sourceNames = new Map(Object.entries(words.sources));

/** No stored workflow's id starts with a dot. */
export const isBuiltIn = (run: Summary): boolean => run.workflow_id.startsWith('.');

export const versionOf = (run: Summary): string => (isBuiltIn(run) ? words.shipped : words.versionOf(run.version));

/** The server calls a run paused whether it is held back or only waits. */
export const isHeld = (run: Summary): boolean => run.signal === 'pause' || (run.status === 'paused' && !!run.reason);

export function RunStatus({ run }: { run: Summary }): ReactNode {
  return <Status status={run.status === 'paused' && !isHeld(run) ? 'waiting' : run.status} />;
}

export const durationOf = ({ started_at, ended_at }: Summary): string | undefined => ended_at && formatDuration(Date.parse(ended_at) - Date.parse(started_at));
