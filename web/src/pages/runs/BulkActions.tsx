import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import type { paths } from '../../api/schema';
import { useMay } from '../../api/session';
import { Button, Notice, toast, toastError } from '../../ui';
import { t } from '../../wording';
import { Check, FormDialog, useDialog, type Closable } from '../parts';

export type RunQuery = paths['/api/v1/bulk/retry']['get']['parameters']['query'];
type Action = 'retry' | 'cancel';

const words = t.bulk;

/** Counts first, and then acts on just the runs that were counted. */
export function BulkActions({ query }: { query: RunQuery }): ReactNode {
  const may = useMay();
  const [dialog, open] = useDialog();
  const count = useMutation({
    mutationFn: (action: Action) => api.get(`/bulk/${action}`, { query }),
    onSuccess: (selection, action) => (selection.ids.length > 0 ? open((props) => <BulkDialog {...props} {...selection} action={action} />) : toast(words[action].none, 'neutral')),
    onError: toastError,
  });
  const button = (action: Action): ReactNode => (
    <Button busy={count.isPending && count.variables === action} onClick={() => count.mutate(action)}>
      {words[action].button}
    </Button>
  );
  return (
    <>
      {may('launch') && button('retry')}
      {may('cancel') && button('cancel')}
      {dialog}
    </>
  );
}

function BulkDialog({ action, ids, more, onClose }: Closable & Schema<'Selection'> & { action: Action }): ReactNode {
  const [isCurrent, setIsCurrent] = useState(false);
  const own = words[action];
  const submit = async (): Promise<void> => {
    const { done, skipped } = await (action === 'retry' ? api.post('/bulk/retry', { body: { ids, version: isCurrent ? 'current' : 'same' } }) : api.post('/bulk/cancel', { body: { ids } }));
    if (done.length > 0) toast(own.done(done.length));
    if (skipped.length > 0) toast(words.skipped(skipped.length, [...new Set(skipped.map(({ message }) => message))].slice(0, 3).join(' ')), 'warning');
  };
  return (
    <FormDialog title={own.title(ids.length)} description={own.description} action={own.action(ids.length)} dismiss={words.back} {...{ submit, onClose }}>
      {more && <Notice tone="warning">{words.more}</Notice>}
      {action === 'retry' && <Check label={words.useCurrent} value={isCurrent} onChange={setIsCurrent} />}
    </FormDialog>
  );
}
