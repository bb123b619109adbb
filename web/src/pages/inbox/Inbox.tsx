import type { ReactNode } from 'react';
import { useInbox, type Question } from '../../api/questions';
import { Empty, Page, Tabs } from '../../ui';
import { t } from '../../wording';
import { Paged, useFilters } from '../parts';
import { QuestionCard } from './QuestionCard';

const words = t.console.inbox;
const statuses = ['pending', 'resolved', 'expired', 'cancelled'] as const;

export default function Inbox(): ReactNode {
  const { value, onChange } = useFilters().filter('status');
  const tabs = statuses.map((id) => ({ id, label: words.statuses[id], content: <Questions status={id} /> }));
  return (
    <Page title={words.title}>
      <div className="inbox">
        <Tabs label={words.title} tabs={tabs} value={statuses.find((status) => status === value) ?? 'pending'} onChange={onChange} />
      </div>
    </Page>
  );
}

function Questions({ status }: { status: Question['status'] }): ReactNode {
  const none = status === 'pending' ? <Empty icon="mdi:check-all" title={words.none} hint={words.noneHint} /> : <Empty icon="mdi:inbox-outline" title={words.nonePast} hint={words.nonePastHint} />;
  return (
    <div className="stack">
      <Paged pages={useInbox(status)}>{(questions) => (questions.length === 0 ? none : questions.map((question) => <QuestionCard key={question.id} question={question} />))}</Paged>
    </div>
  );
}
