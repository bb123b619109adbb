import type { ReactNode } from 'react';
import type { Run } from '../../api/runs';
import { nameIn, type Doc } from '../../model/document';
import { Notice } from '../../ui';
import { formatDate, t } from '../../wording';
import { QuestionCard } from '../inbox/QuestionCard';
import { Stepper } from './testMode';

const words = t.console.run;

/** What a run waits for, and its warnings. */
export function RunNotices({ run, doc }: { run: Run; doc: Doc }): ReactNode {
  return (
    <>
      {run.signal && <Notice tone="warning">{words.signals[run.signal]}</Notice>}
      {run.next_node && <Stepper {...{ run, doc }} node={run.next_node} />}
      {run.status === 'paused' && run.reason && !run.next_node && <Notice tone="warning">{words.outOfBudget(run.reason)}</Notice>}
      {run.status === 'paused' && run.wake_at && run.questions.length === 0 && <Notice tone="neutral">{words.wakes(formatDate(run.wake_at))}</Notice>}
      {run.warnings.map(({ node, message }, i) => (
        <Notice key={i} tone="warning">
          {node && <strong>{nameIn(doc, node)}</strong>} {message}
        </Notice>
      ))}
      {run.questions.map((question) =>
        question.kind === 'timer' || question.kind === 'callback' ? (
          <Notice key={question.id} tone="neutral">
            {words.waits[question.kind](nameIn(doc, question.node_id), question.expires_at ? formatDate(question.expires_at) : '')}
          </Notice>
        ) : (
          <QuestionCard key={question.id} question={question} inRun={run.id} />
        ),
      )}
    </>
  );
}
