import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../../api/client';
import { hasEnded, refreshRun, type Run } from '../../api/runs';
import { links } from '../../app/links';
import { entriesOf } from '../../json';
import { nameIn } from '../../model/document';
import { RunNotices } from '../../pages/runs/RunNotices';
import { durationOf, RunStatus } from '../../pages/runs/summary';
import { Badge, Button, Icon, IconButton, JsonView, lookOf, Notice, toastError } from '../../ui';
import { formatDuration, t } from '../../wording';
import { CommandButton } from '../CommandButton';
import { useEditor, useEditorState } from '../state/store';
import { rememberTest } from './actions';

export function RunActions({ run }: { run: Run }): ReactNode {
  const editor = useEditor();
  const stop = useMutation({ mutationFn: () => api.post('/runs/{id}/cancel', { path: { id: run.id }, body: {} }), onError: toastError, onSettled: () => refreshRun(run.id) });
  return (
    <div className="row run-actions">
      <span role="status">
        <RunStatus run={run} />
      </span>
      {run.version !== undefined && <span className="muted small">{t.editor.version(run.version)}</span>}
      {run.ended_at && <span className="muted small">{durationOf(run)}</span>}
      <div className="tools">
        {hasEnded(run) ? (
          <CommandButton id="again" small />
        ) : (
          <Button small icon="mdi:stop" busy={stop.isPending} onClick={() => stop.mutate()}>
            {t.editor.test.stop}
          </Button>
        )}
        <Link className="button quiet compact square" href={links.run(run.id)} aria-label={t.editor.test.open} title={t.editor.test.open}>
          <Icon name="mdi:open-in-new" size={16} />
        </Link>
        <IconButton small icon="mdi:eraser" label={t.editor.test.clear} onClick={() => rememberTest(editor, { runId: undefined })} />
      </div>
    </div>
  );
}

function NodeName({ id }: { id: string }): ReactNode {
  return useEditorState((state) => nameIn(state.history.doc, id));
}

function Step({ node }: { node: Run['nodes'][number] }): ReactNode {
  const editor = useEditor();
  const isSelected = useEditorState((state) => state.selection.nodes.has(node.node_id));
  const { tone, icon, label } = lookOf(node.status);
  const jobs = node.completed + node.failed;
  return (
    <li>
      <button type="button" className="list-row" aria-current={isSelected} title={node.skipped} onClick={() => editor.show(node.node_id, 'data')}>
        <span className="toned" data-tone={tone} role="img" aria-label={label}>
          <Icon name={icon} size={16} spin={node.status === 'running'} />
        </span>
        <span className="grow truncate">
          <NodeName id={node.node_id} />
        </span>
        {node.stood_in && <Badge tone="accent">{t.testMode.standIn}</Badge>}
        <span className="muted small">{jobs > 1 ? t.graph.jobs(jobs) : node.started_at ? formatDuration(Number(node.took_ms ?? 0)) : label}</span>
      </button>
    </li>
  );
}

export function RunReport({ run }: { run: Run }): ReactNode {
  const editor = useEditor();
  const failed = run.error?.node_id;
  const hasOutputs = entriesOf(run.outputs).length > 0;
  return (
    <div className="run-report">
      <ol className="plain-list steps" aria-label={t.editor.test.steps}>
        {run.nodes.map((node) => node.status !== 'idle' && <Step key={node.node_id} node={node} />)}
      </ol>
      <div className="stack padded" tabIndex={0} role="group" aria-label={t.editor.test.result}>
        {run.error && (
          <Notice tone={run.status === 'cancelled' ? 'neutral' : 'danger'} actions={failed && <Button small onClick={() => editor.show(failed, 'data')}>{t.editor.test.inspect}</Button>}>
            {failed && <strong>{t.editor.test.failedAt(nameIn(editor.doc, failed))}</strong>} {run.error.message}
          </Notice>
        )}
        <RunNotices run={run} doc={editor.doc} />
        {hasOutputs && (
          <div className="stack tight">
            <h2 className="section-title">{t.editor.test.outputs}</h2>
            <JsonView label={t.editor.test.outputs} value={run.outputs ?? null} />
          </div>
        )}
        {!hasOutputs && run.status === 'completed' && <p className="muted">{t.editor.test.noOutputs}</p>}
      </div>
    </div>
  );
}
