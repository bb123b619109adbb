import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { api } from '../../api/client';
import { useMay } from '../../api/session';
import { Loaded, Page } from '../../ui';
import { t } from '../../wording';
import { QuestionCard } from './QuestionCard';

const words = t.console.inbox;

export default function QuestionPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useQuery({ queryKey: ['question', id], queryFn: () => api.get('/questions/{id}', { path: { id } }), refetchInterval: ({ state }) => state.data?.status === 'pending' && 5000 });
  return (
    <Page title={words.question} hint={useMay()('answer') && <Link href="/inbox">{words.back}</Link>}>
      <div className="inbox">
        <Loaded query={query}>{(question) => <QuestionCard question={question} isWhole />}</Loaded>
      </div>
    </Page>
  );
}
