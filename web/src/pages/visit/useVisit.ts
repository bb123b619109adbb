import { useEffect, useState } from 'react';
import type { Schema } from '../../api/client';
import { urlOf } from '../../api/request';
import { withToken } from '../../chat/transcript';
import { parse } from '../../json';

export type VisitorMessage = Schema<'VisitorMessage'>;
type VisitorEvent = Schema<'VisitorEvent'>;

export interface Visit {
  /** Oldest first. */
  messages: VisitorMessage[];
  writing: Schema<'ChatToken'>[];
  status?: VisitorEvent['status'];
  isOffline?: boolean;
}

const retryAfter = 2000;
const untouched: Visit = { messages: [], writing: [] };

export const isInTurn = ({ status }: Visit): boolean => status === 'running' || status === 'awaiting_input';

function withEvent(visit: Visit, { token, message, status }: VisitorEvent): Visit {
  if (token) return { ...visit, writing: withToken(visit.writing, token) };
  if (!message) return { ...visit, status, writing: isInTurn({ ...visit, status }) ? visit.writing : [] };
  const others = visit.messages.filter(({ id }) => id !== message.id);
  const isNewReply = message.role === 'assistant' && others.length === visit.messages.length;
  return { ...visit, messages: [...others, message].sort((a, b) => a.number - b.number), writing: isNewReply ? [] : visit.writing };
}

/** Follows the session that the visitor's cookie names. `onRefused` is for when that session, or the page, may be gone. */
export function useVisit(workflow: string, hasBegun: boolean, onRefused: () => void): Visit {
  const [visit, setVisit] = useState(untouched);
  useEffect(() => {
    if (!hasBegun) return undefined;
    let events: EventSource;
    let timer: ReturnType<typeof setTimeout> | undefined;
    function follow(): void {
      events = new EventSource(urlOf('/chats/{workflow}/events', { path: { workflow } }));
      events.onmessage = ({ data }) => setVisit((before) => withEvent({ ...before, isOffline: false }, parse(data as string) as VisitorEvent));
      events.onerror = () => {
        clearTimeout(timer);
        // A browser tries again by itself, unless it was refused.
        if (events.readyState === EventSource.CLOSED) onRefused();
        timer = setTimeout(() => (events.readyState === EventSource.CLOSED ? follow() : events.readyState === EventSource.CONNECTING && setVisit((before) => ({ ...before, isOffline: true }))), retryAfter);
      };
    }
    follow();
    return () => {
      clearTimeout(timer);
      events.close();
      setVisit(untouched);
    };
  }, [workflow, hasBegun, onRefused]);
  return visit;
}
