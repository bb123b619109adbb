import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { refreshRun, type Job, type Run } from '../../api/runs';
import { useMayOnRun } from '../../api/session';
import { asText, at } from '../../json';
import { nameIn, type Doc } from '../../model/document';
import { Button, Notice, toastError } from '../../ui';
import { t } from '../../wording';

const words = t.testMode;

export function StandInNotice({ job }: { job: Job }): ReactNode {
  return (
    job.stood_in && (
      <Notice tone="accent">
        <strong>{words.stoodIn}</strong> {asText(at(job.outputs, 'test_note')) || words.changedNothing}
      </Notice>
    )
  );
}

/** The controls of a test that has paused between two steps. */
export function Stepper({ run, doc, node }: { run: Run; doc: Doc; node: string }): ReactNode {
  const may = useMayOnRun('pause', run.owner_id);
  const signal = useMutation({
    mutationFn: (name: 'step' | 'resume') => api.post(`/runs/{id}/${name}`, { path: { id: run.id }, body: {} }),
    onError: toastError,
    onSettled: () => refreshRun(run.id),
  });
  const actions = may && (
    <div className="row">
      <Button small kind="primary" icon="mdi:debug-step-over" busy={signal.isPending} onClick={() => signal.mutate('step')}>
        {words.next}
      </Button>
      <Button small icon="mdi:play" disabled={signal.isPending} onClick={() => signal.mutate('resume')}>
        {words.rest}
      </Button>
    </div>
  );
  return (
    <Notice tone="accent" actions={actions}>
      {words.before(nameIn(doc, node))}
    </Notice>
  );
}
