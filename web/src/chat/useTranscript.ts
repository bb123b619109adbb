import { useEffect, useState } from 'react';
import { api, type Schema } from '../api/client';
import { urlOf } from '../api/request';
import { parse } from '../json';
import { withEvent, withMessages, type Transcript } from './transcript';

export interface Followed {
  transcript?: Transcript;
  error?: Error;
  isOffline?: boolean;
  /** The number before which there are older messages. */
  older?: number;
}

const retryAfter = 2000;

/** Follows a session. It holds a connection, so a page uses it once. */
export function useTranscript(id: string | undefined): Followed & { showOlder: () => Promise<void> } {
  const [state, setState] = useState<Followed & { id?: string }>({});
  useEffect(() => {
    if (id === undefined) return undefined;
    const leaving = new AbortController();
    const [path, { signal }] = [{ id }, leaving];
    async function follow(): Promise<void> {
      const page = await api.get('/sessions/{id}/messages', { path, signal });
      const session = await api.get('/sessions/{id}', { path, signal });
      setState({ id, transcript: { session, messages: page.items, writing: [] }, older: page.next });
      const events = new EventSource(urlOf('/sessions/{id}/events', { path, query: { after: page.revision } }));
      signal.addEventListener('abort', () => events.close());
      events.onmessage = ({ data }) => {
        const event = parse(data as string) as Schema<'ChatEvent'>;
        setState((before) => ({ ...before, isOffline: false, transcript: before.transcript && withEvent(before.transcript, event) }));
      };
      events.onerror = () => {
        // A browser tries again by itself, unless it was refused. Reading afresh then says why.
        if (events.readyState === EventSource.CLOSED) setTimeout(start, retryAfter);
        else setTimeout(() => events.readyState === EventSource.CONNECTING && !signal.aborted && setState((before) => ({ ...before, isOffline: true })), 3 * retryAfter);
      };
    }
    function start(): void {
      follow().catch((error: unknown) => signal.aborted || setState({ id, error: error as Error }));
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
