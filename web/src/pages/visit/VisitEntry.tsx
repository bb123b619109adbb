import { memo, type ReactNode } from 'react';
import { api } from '../../api/client';
import { Artifacts } from '../../chat/Entry';
import { Notice } from '../../ui';
import { Markdown } from '../../ui/Markdown';
import { t } from '../../wording';
import { AskForm } from '../inbox/answers';
import { GivenAnswer } from '../inbox/GivenAnswer';
import type { VisitorMessage } from './useVisit';

const words = t.visit;

interface EntryProps {
  workflow: string;
  message: VisitorMessage;
}

function Asked({ workflow, message: { id, ask, answer, status, content } }: EntryProps): ReactNode {
  const isOpen = status === 'awaiting_input';
  if (!ask) return <Notice tone="neutral">{isOpen ? words.waiting : words.decided}</Notice>;
  return (
    <article className="card stack question" aria-label={words.question}>
      <Markdown text={content} />
      {isOpen && <AskForm question={ask} answer={(value) => api.post('/chats/{workflow}/questions/{id}/answer', { path: { workflow, id }, body: { value } })} />}
      {answer !== undefined && (
        <div className="proposal-side stack tight" data-tone="neutral">
          <GivenAnswer question={{ ...ask, answer }} />
        </div>
      )}
    </article>
  );
}

function Body({ workflow, message }: EntryProps): ReactNode {
  const { role, status, content, artifacts } = message;
  switch (role) {
    case 'user':
      return (
        <>
          <span className="sr-only">{t.chat.you}</span>
          <p className="bubble">{content}</p>
        </>
      );
    case 'assistant':
      return (
        <>
          <Markdown text={content} />
          <Artifacts artifacts={artifacts} />
        </>
      );
    case 'question':
      return <Asked {...{ workflow, message }} />;
    default:
      return status === 'failed' ? <Notice tone="danger">{words.failed}</Notice> : <Notice tone="neutral">{status === 'cancelled' ? words.stopped : words.silent}</Notice>;
  }
}

export const VisitEntry = memo(function VisitEntry(props: EntryProps): ReactNode {
  return (
    <li data-role={props.message.role}>
      <Body {...props} />
    </li>
  );
});
