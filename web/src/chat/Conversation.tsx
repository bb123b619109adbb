import './chat.css';
import { Fragment, type ReactNode } from 'react';
import { api } from '../api/client';
import { Button, Icon, Notice, toastError } from '../ui';
import { Markdown } from '../ui/Markdown';
import { t } from '../wording';
import { Composer } from './Composer';
import { Entry } from './Entry';
import { isInTurn, type Transcript } from './transcript';
import type { useTranscript } from './useTranscript';

const words = t.chat;

interface ConversationProps {
  followed: ReturnType<typeof useTranscript>;
  /** Without it, the reader only watches. */
  send?: (text: string) => Promise<unknown>;
  mayBeEmpty?: boolean;
  empty: ReactNode;
}

export function Writing({ tokens }: { tokens: Transcript['writing'] }): ReactNode {
  return tokens.map(
    ({ run_id, job, text }) =>
      text && (
        <li key={`${run_id} ${job}`} data-role="writing" aria-busy>
          <Markdown text={text} />
        </li>
      ),
  );
}

export function Working(): ReactNode {
  return (
    <p className="row muted small">
      <Icon name="mdi:loading" size={14} spin />
      {words.working}
    </p>
  );
}

export function Conversation({ followed: { transcript, error, isOffline, older, showOlder }, send, mayBeEmpty, empty }: ConversationProps): ReactNode {
  const { session, messages = [], writing = [] } = transcript ?? {};
  const stop = session && isInTurn(session) ? () => void api.post('/sessions/{id}/stop', { path: { id: session.id } }).catch(toastError) : undefined;
  const isAsking = messages.some(({ question }) => question?.status === 'pending' && question.may_answer);
  return (
    <div className="conversation">
      <div className="conversation-scroll" role="log" aria-label={words.transcript} tabIndex={0}>
        <div className="stack">
          {older !== undefined && <Button small onClick={() => void showOlder().catch(toastError)}>{words.older}</Button>}
          {messages.length === 0 && !error && empty}
          <ol className="plain-list entries">
            {messages.map((message) => (
              <Fragment key={message.id}>
                <Entry message={message} />
                <Writing tokens={writing.filter(({ after }) => after === message.number)} />
              </Fragment>
            ))}
            <Writing tokens={writing.filter(({ after }) => after === undefined)} />
          </ol>
          {session?.status === 'running' && <Working />}
          {isOffline && <Notice tone="warning">{words.offline}</Notice>}
          {error && <Notice tone="danger">{error.message}</Notice>}
        </div>
      </div>
      {send && <Composer {...{ send, stop, mayBeEmpty }} placeholder={isAsking ? words.answerFirst : undefined} />}
    </div>
  );
}
