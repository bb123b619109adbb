// A workflow's chat page. It is for people with no account, so it shows nothing of Weir or of the workflow's steps.
import './visit.css';
import { useQuery } from '@tanstack/react-query';
import { useCallback, useEffect, type ReactNode } from 'react';
import { useParams } from 'wouter';
import { api, type Schema } from '../../api/client';
import { queries } from '../../api/queries';
import { ApiError } from '../../api/request';
import { Composer } from '../../chat/Composer';
import { Working, Writing } from '../../chat/Conversation';
import { isInTurn } from '../../chat/transcript';
import { Button, Empty, Failure, Loading, Notice, toastError } from '../../ui';
import { Markdown } from '../../ui/Markdown';
import { t } from '../../wording';
import { useVisit } from './useVisit';
import { VisitEntry } from './VisitEntry';

const words = t.visit;

export default function VisitPage(): ReactNode {
  const { id = '' } = useParams();
  const { data, error, refetch } = useQuery({ queryKey: ['visit', id], queryFn: () => api.get('/chats/{workflow}', { path: { workflow: id } }) });
  const isMissing = error instanceof ApiError && error.status === 404;
  return (
    <main className="visit">
      {isMissing ? <Empty icon="mdi:chat-remove-outline" title={words.missing} hint={words.missingHint} /> : data ? <Chat workflow={id} page={data} /> : error ? <Failure error={error} retry={() => void refetch()} /> : <Loading />}
    </main>
  );
}

function Chat({ workflow, page: { title, greeting, begun } }: { workflow: string; page: Schema<'ChatPage'> }): ReactNode {
  const path = { workflow };
  const readAgain = useCallback(() => void queries.invalidateQueries({ queryKey: ['visit', workflow] }), [workflow]);
  const visit = useVisit(workflow, begun, readAgain);
  useEffect(() => {
    document.title = title;
  }, [title]);
  const send = (content: string): Promise<unknown> => api.post('/chats/{workflow}/messages', { path, body: { content } }).then(() => begun || readAgain());
  const stop = (): void => void api.post('/chats/{workflow}/stop', { path }).catch(toastError);
  const isAsking = visit.messages.some(({ ask, status }) => ask && status === 'awaiting_input');
  return (
    <>
      <header className="row">
        <h1 className="grow truncate">{title}</h1>
        {begun && (
          <Button small kind="quiet" icon="mdi:plus" onClick={() => void api.delete('/chats/{workflow}/session', { path }).then(readAgain, toastError)}>
            {words.fresh}
          </Button>
        )}
      </header>
      <div className="conversation">
        <div className="conversation-scroll" role="log" aria-label={t.chat.transcript} tabIndex={0}>
          <div className="stack">
            {greeting ? <Markdown text={greeting} /> : !begun && <p className="muted">{words.empty}</p>}
            <ol className="plain-list entries">
              {visit.messages.map((message) => (
                <VisitEntry key={message.id} {...{ workflow, message }} />
              ))}
              <Writing tokens={visit.writing} />
            </ol>
            {visit.status === 'running' && <Working />}
            {visit.isOffline && <Notice tone="warning">{t.chat.offline}</Notice>}
          </div>
        </div>
        <Composer send={send} stop={isInTurn(visit) ? stop : undefined} placeholder={isAsking ? t.chat.answerFirst : undefined} />
      </div>
    </>
  );
}
