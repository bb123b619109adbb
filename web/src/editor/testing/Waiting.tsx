import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { refreshRun } from '../../api/runs';
import { Button, Notice, toastError } from '../../ui';

export function Waiting({ question, runId }: { question: Schema<'Question'>; runId: string }): ReactNode {
  const answer = useMutation({ mutationFn: (value: boolean) => api.post('/questions/{id}/answer', { path: { id: question.id }, body: { value } }), onError: toastError, onSettled: () => refreshRun(runId) });
  return (
    <Notice tone="warning" actions={<Button small onClick={() => answer.mutate(true)}>{question.confirm_label}</Button>}>
      {question.message}
    </Notice>
  );
}
