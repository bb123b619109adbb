import { useEffect, useState } from 'react';
import { api, type Schema } from '../api/client';
import { ApiError } from '../api/request';
import { follow, retryAfter } from '../api/stream';
import { withEvent, withMessages, type ChatSession, type Transcript } from './transcript';

export interface Followed {
  transcript?: Transcript;
  error?: Error;
  isOffline?: boolean;
  /** The number before which there are older messages. */
  older?: number;
}

/** A sign-in that has expired is asked for over the page. */
const mayPass = (error: Error): boolean => error instanceof ApiError && (error.mayPass || error.status === 401);

/** Follows a session. It holds a connection, so a page uses it once. */
export function useTranscript(id: string | undefined): Followed & { showOlder: () => Promise<void> } {
  const [state, setState] = useState<Followed & { id?: string }>({});
  useEffect(() => {
    if (id === undefined) return undefined;
    const leaving = new AbortController();
    const [path, { signal }] = [{ id }, leaving];
    function fail(error: Error): void {
      if (!signal.aborted) setState({ id, error });
      leaving.abort();
    }
    const readSession = (): Promise<ChatSession> => api.get('/sessions/{id}', { path, signal });
    async function open(): Promise<void> {
      const page = await api.get('/sessions/{id}/messages', { path, signal });
      setState({ id, transcript: { session: await readSession(), messages: page.items, writing: [] }, older: page.next });
      follow<Schema<'ChatEvent'>>('/sessions/{id}/events', {
        path,
        signal,
        after: page.revision,
        onEvent: (event) => setState((before) => ({ ...before, transcript: before.transcript && withEvent(before.transcript, event) })),
        onOffline: (isOffline) => setState((before) => ({ ...before, isOffline })),
        onRefused: () => void readSession().catch((error: Error) => mayPass(error) || fail(error)),
      });
    }
    function start(): void {
      open().catch((error: Error) => {
        if (!mayPass(error)) return fail(error);
        setState({ id, error });
        setTimeout(start, retryAfter);
      });
    }
    start();
    return () => leaving.abort();
  }, [id]);

  async function showOlder(): Promise<void> {
    const page = await api.get('/sessions/{id}/messages', { path: { id: id ?? '' }, query: { before: state.older } });
    setState((before) => (before.id === id && before.transcript ? { ...before, older: page.next, transcript: withMessages(before.transcript, page.items) } : before));
  }
  return { ...(state.id === id ? state : {}), showOlder };
}
