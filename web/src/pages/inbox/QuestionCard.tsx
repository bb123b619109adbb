import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useUserNames, useWorkflowNames } from '../../api/names';
import type { Question } from '../../api/questions';
import { useMay } from '../../api/session';
import { links } from '../../app/links';
import { Ago, Badge, Button, copyText, JsonView } from '../../ui';
import { Markdown } from '../../ui/Markdown';
import { formatAgo, formatDate, formatList, t } from '../../wording';
import { Change } from '../coding/Change';
import { AnswerForm } from './answers';
import { GivenAnswer } from './GivenAnswer';

const words = t.console.inbox;
const pageOfText = 20_000;

/** A question, with its form while the reader may answer it. `inRun` names the run whose page this is. A chat needs no heading. Only one that `isWhole` has its patch. */
export function QuestionCard({ question, inRun, inChat, isWhole }: { question: Question; inRun?: string; inChat?: boolean; isWhole?: boolean }): ReactNode {
  const { id, status, message, workflow_id, run_id, expires_at, url } = question;
  const may = useMay();
  const workflow = useWorkflowNames().get(workflow_id) ?? workflow_id;
  const [shown, setShown] = useState(pageOfText);
  const isOpen = status === 'pending';
  return (
    <article className="card stack question" aria-label={words.from(workflow)}>
      <div className="row small question-head" hidden={inChat}>
        <strong>{workflow}</strong>
        <Link href={links.question(id)} className="muted">
          <Ago moment={question.created_at} />
        </Link>
        {may('viewRuns') && run_id !== inRun && (
          <Link href={links.run(run_id)} className="muted">
            {words.openRun}
          </Link>
        )}
        <span className="grow" />
        {isOpen && url && (
          <Button small kind="quiet" icon="mdi:link-variant" onClick={() => void copyText(url)}>
            {words.copyLink}
          </Button>
        )}
        {isOpen && expires_at && <Badge tone="warning">{words.expires(formatAgo(expires_at))}</Badge>}
        {!isOpen && <Badge tone={status === 'resolved' ? 'success' : 'neutral'}>{words.statuses[status]}</Badge>}
      </div>
      <Markdown text={message.slice(0, shown)} />
      {message.length > shown && <Button onClick={() => setShown(shown + pageOfText)}>{t.value.moreText(message.length - shown)}</Button>}
      {question.arguments && (
        <div className="stack tight">
          <p className="muted small">{words.arguments}</p>
          <JsonView label={words.arguments} value={question.arguments} />
        </div>
      )}
      {question.diff && <Change diff={question.diff} page={isWhole ? undefined : links.question(id)} isOpen={isOpen} />}
      {isOpen && (question.may_answer ? (isWhole || !question.diff) && <AnswerForm question={question} /> : <p className="muted">{question.approvers?.length ? words.waitsFor(formatList(question.approvers)) : words.notYours}</p>)}
      {status === 'resolved' && <Outcome question={question} />}
    </article>
  );
}

function Outcome({ question }: { question: Question }): ReactNode {
  const who = useUserNames().get(question.settled_by ?? '') ?? question.settled_by?.match(/^mail:(.+)/)?.[1];
  return (
    <div className="proposal-side stack tight" data-tone="neutral">
      <p className="muted small">{words.answered(who, formatDate(question.settled_at ?? question.created_at))}</p>
      <GivenAnswer question={question} />
    </div>
  );
}
