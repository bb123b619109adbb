import { skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api, type Schema } from './client';
import { queries } from './queries';
import { follow } from './stream';

export type Run = Schema<'Run'>;
export type Job = Schema<'Job'>;

export const hasEnded = (run: Pick<Run, 'status'>): boolean => !['pending', 'running', 'paused'].includes(run.status);

export const fetchRun = (id: string): Promise<Run> => api.get('/runs/{id}', { path: { id } });

/** Reads again every query whose key starts with `['run', id]`. */
export const refreshRun = (id: string): Promise<void> => queries.invalidateQueries({ queryKey: ['run', id] });

/** A run. Until it ends it is also polled, since a step that starts is no event. */
export function useRun(id: string | undefined): UseQueryResult<Run> {
  return useQuery({
    queryKey: ['run', id],
    queryFn: id === undefined ? skipToken : () => fetchRun(id),
    staleTime: ({ state }) => (state.data && hasEnded(state.data) ? Infinity : 0),
    refetchInterval: ({ state }) => (!state.data || hasEnded(state.data) ? false : state.data.status === 'paused' ? 3000 : 700),
  });
}

const settle = 60;

/** Refreshes a run as things happen in it. It holds a connection, so a page uses it once. */
export function useLiveRun(id: string | undefined): UseQueryResult<Run> {
  const query = useRun(id);
  const isOpen = query.data !== undefined && !hasEnded(query.data);
  useEffect(() => {
    if (id === undefined || !isOpen) return undefined;
    const leaving = new AbortController();
    let [isBehind, isReading] = [false, false];
    const onEvent = async (): Promise<void> => {
      isBehind = true;
      while (isBehind && !isReading) {
        [isBehind, isReading] = [false, true];
        await refreshRun(id);
        await new Promise((resolve) => setTimeout(resolve, settle));
        isReading = false;
      }
    };
    follow('/runs/{id}/events', { path: { id }, signal: leaving.signal, onEvent });
    return () => {
      leaving.abort();
      void refreshRun(id); // Polling may have seen the end first.
    };
  }, [id, isOpen]);
  return query;
}
