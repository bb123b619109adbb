import { useEffect, useState } from 'react';
import type { Schema } from '../../api/client';
import { follow } from '../../api/stream';
import { isInTurn, withToken } from '../../chat/transcript';

export type VisitorMessage = Schema<'VisitorMessage'>;
type VisitorEvent = Schema<'VisitorEvent'>;

export interface Visit {
  /** Oldest first. */
  messages: VisitorMessage[];
  writing: Schema<'ChatToken'>[];
  status?: VisitorEvent['status'];
  isOffline?: boolean;
}

const untouched: Visit = { messages: [], writing: [] };

function withEvent(visit: Visit, { token, message, status }: VisitorEvent): Visit {
  if (token) return { ...visit, writing: withToken(visit.writing, token) };
  if (!message) return { ...visit, status, writing: isInTurn({ status }) ? visit.writing : [] };
  const others = visit.messages.filter(({ id }) => id !== message.id);
  const isNewReply = message.role === 'assistant' && others.length === visit.messages.length;
  return { ...visit, messages: [...others, message].sort((a, b) => a.number - b.number), writing: isNewReply ? [] : visit.writing };
}

/** Follows the session that the visitor's cookie names. `onRefused` is for when that session, or the page, may be gone. */
export function useVisit(workflow: string, hasBegun: boolean, onRefused: () => void): Visit {
  const [visit, setVisit] = useState(untouched);
  useEffect(() => {
    if (!hasBegun) return undefined;
    const leaving = new AbortController();
    follow<VisitorEvent>('/chats/{workflow}/events', {
      path: { workflow },
      signal: leaving.signal,
      onEvent: (event) => setVisit((before) => withEvent(before, event)),
      onOffline: (isOffline) => setVisit((before) => ({ ...before, isOffline })),
      onRefused,
    });
    return () => {
      leaving.abort();
      setVisit(untouched);
    };
  }, [workflow, hasBegun, onRefused]);
  return visit;
}
