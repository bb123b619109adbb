import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { api } from '../../api/client';
import { hasEnded, type Run } from '../../api/runs';
import { useMay, useMayOnRun } from '../../api/session';
import { links } from '../../app/links';
import { nameIn, type Doc } from '../../model/document';
import { Button, Icon, Loading, Notice } from '../../ui';
import { t } from '../../wording';
import { act, actIfConfirmed, Check, FormDialog, Radios, type Closable } from '../parts';
import type { Step } from './jobs';
import { isBuiltIn, isHeld } from './summary';
import { SaveCase } from './SaveCase';

const words = t.console.run;

export function RunControls({ run, onRerun }: { run: Run; onRerun: () => void }): ReactNode {
  const may = useMay();
  const isOpen = !hasEnded(run) && run.signal !== 'cancel';
  const mayPause = useMayOnRun('pause', run.owner_id) && isOpen;
  const mayCancel = useMayOnRun('cancel', run.owner_id) && isOpen;
  const signal = (name: 'pause' | 'resume' | 'cancel') => () => api.post(`/runs/{id}/${name}`, { path: { id: run.id }, body: {} });
  const toggle = isHeld(run) ? 'resume' : 'pause';
  return (
    <>
      {may('edit') && !isBuiltIn(run) && (
        <Link className="button" href={links.editor(run.workflow_id, run.id)}>
          <Icon name="mdi:pencil-outline" />
          {words.openInEditor}
        </Link>
      )}
      {mayPause && !run.next_node && (
        <Button icon={toggle === 'pause' ? 'mdi:pause' : 'mdi:play'} onClick={() => act(signal(toggle))}>
          {words[toggle]}
        </Button>
      )}
      {mayCancel && (
        <Button icon="mdi:stop" onClick={() => actIfConfirmed({ title: words.cancelTitle, description: words.cancelHint, action: words.cancel, danger: true }, signal('cancel'))}>
          {words.cancel}
        </Button>
      )}
      <SaveCase run={run} />
      {hasEnded(run) && may('launch') && (
        <Button icon="mdi:replay" onClick={onRerun}>
          {words.again}
        </Button>
      )}
    </>
  );
}

/** Without a step, all runs again. */
export function RerunDialog({ run, doc, step, onClose }: Closable & { run: Run; doc: Doc; step?: Step }): ReactNode {
  const [, navigate] = useLocation();
  const { data: workflow, isPending } = useQuery({ queryKey: ['workflows', 'one', run.workflow_id], queryFn: () => api.get('/workflows/{id}', { path: { id: run.workflow_id } }), gcTime: 0 });
  const published = workflow?.published_version;
  const isTest = !run.version;
  const hasNewer = isTest ? workflow !== undefined : !!published && published !== run.version;
  const [chosen, setChosen] = useState<'same' | 'current'>('current');
  const failedItems = run.nodes.find(({ node_id }) => node_id === step?.node)?.children?.failed ?? 0;
  const [onlyFailed, setOnlyFailed] = useState(failedItems > 0);
  const submit = async (): Promise<void> => {
    const body = { node: step?.node, job: step?.job, version: hasNewer ? chosen : 'same', failed_items: onlyFailed } as const;
    navigate(links.run((await api.post('/runs/{id}/rerun', { path: { id: run.id }, body })).id));
  };
  const versions = [
    { id: 'current', label: isTest ? words.currentDraft : words.currentVersion(published ?? 0) },
    { id: 'same', label: words.sameVersion(run.version) },
  ] as const;
  return (
    <FormDialog title={step ? words.againFrom(nameIn(doc, step.node)) : words.again} description={step ? words.againFromHint : words.againHint} action={words.again} disabled={isPending} {...{ submit, onClose }}>
      {isPending ? <Loading /> : hasNewer ? <Radios boxed label={t.console.runs.version} options={[...versions]} value={chosen} onChange={setChosen} /> : !isBuiltIn(run) && <p>{words.usesSame(run.version)}</p>}
      {!isTest && workflow?.has_draft && <Notice tone="warning">{words.unpublished}</Notice>}
      {failedItems > 0 && <Check label={words.onlyFailed} value={onlyFailed} onChange={setOnlyFailed} />}
    </FormDialog>
  );
}
