import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { ApiError } from '../../api/request';
import { useMay } from '../../api/session';
import { fetchVersion } from '../../api/workflows';
import { Field } from '../../form/Field';
import { NodeIcon } from '../../graph/NodeCard';
import { compare, isAlike } from '../../model/compare';
import { findNode, titleOf, type Doc } from '../../model/document';
import { setSetting } from '../../model/edits';
import { isError } from '../../model/problems';
import { Button, Dialog, Loaded, Notice, toast } from '../../ui';
import { t } from '../../wording';
import { ProblemList } from '../ProblemList';
import { check } from '../state/checking';
import { publish } from '../state/saving';
import { useEditor, useEditorState, type Gate } from '../state/store';
import { Changes } from './Changes';

const words = t.editor.publish;

/** Nothing is chosen at first, so that each gate gets an answer. */
function GateChoice({ gate, waived, onChoose }: { gate: Gate; waived?: boolean; onChoose: (waived: boolean) => void }): ReactNode {
  const { catalog, doc } = useEditor();
  const node = findNode(doc, gate.node_id);
  if (!node) return null;
  const option = (waives: boolean): ReactNode => (
    <label className="row">
      <input type="radio" required name={`gate ${node.id}`} checked={waived === waives} onChange={() => onChoose(waives)} />
      {waives ? words.waive : words.ask}
    </label>
  );
  return (
    <div className="gate row" role={gate.may_waive ? 'radiogroup' : 'group'} aria-label={titleOf(node)}>
      <NodeIcon catalog={catalog} node={node} />
      <strong className="grow truncate">{titleOf(node)}</strong>
      {gate.may_waive && option(false)}
      {gate.may_waive ? option(true) : <span className="muted small">{words.fixed}</span>}
    </div>
  );
}

function Since({ live }: { live: Doc | null }): ReactNode {
  const { catalog, doc, state } = useEditor();
  const comparison = live && compare(live, doc);
  if (!comparison || isAlike(comparison)) return <p className="muted">{comparison ? words.unchanged(state.saved.published) : words.first}</p>;
  return (
    <section className="stack tight">
      <h3 className="section-title">{words.since(state.saved.published)}</h3>
      <Changes catalog={catalog} comparison={comparison} />
    </section>
  );
}

export function PublishDialog(): ReactNode {
  const editor = useEditor();
  const problems = useEditorState((state) => state.problems);
  const gates = useEditorState((state) => state.gates);
  const [waivers, setWaivers] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [note, setNote] = useState('');
  const query = useQuery({
    queryKey: ['publish', editor.doc.id],
    async queryFn() {
      const { published } = editor.state.saved;
      const [live] = await Promise.all([published > 0 ? fetchVersion(editor.doc.id, published) : null, check(editor)]);
      return live;
    },
    staleTime: 'static',
    gcTime: 0,
  });
  const send = useMutation({
    async mutationFn() {
      editor.edit((doc) => [...waivers].reduce((next, [id, waived]) => (waived ? setSetting(editor.catalog, next, id, 'requiresConfirmation', 'waive') : next), doc));
      if (!(await publish(editor, note))) return editor.open({ kind: 'conflict' });
      toast(words.done(editor.state.saved.published));
      editor.close();
    },
  });
  const mayPublish = useMay()('publish');
  const errors = problems.filter(isError);
  const warnings = problems.filter(({ code }) => code !== 'UNATTENDED_CONFIRMATION'); // The choice for each gate says that.
  const refusals = send.error instanceof ApiError ? send.error.problems.filter(isError) : [];
  return (
    <Dialog
      size="medium"
      title={words.title}
      description={words.hint}
      onClose={editor.close}
      onSubmit={() => send.mutate()}
      actions={
        <>
          <Button onClick={editor.close}>{t.actions.cancel}</Button>
          <Button kind="primary" type="submit" icon="mdi:rocket-launch-outline" busy={send.isPending} disabled={!mayPublish || !query.isSuccess || errors.length > 0}>
            {words.title}
          </Button>
        </>
      }
    >
      {!mayPublish && <Notice tone="warning">{words.forbidden}</Notice>}
      <Loaded query={query}>
        {(live) =>
          errors.length > 0 ? (
            <>
              <Notice tone="danger">{words.blocked}</Notice>
              <ProblemList problems={errors} />
            </>
          ) : (
            <>
              {gates.length > 0 && (
                <section className="stack tight">
                  <Notice tone="warning">{words.gates(gates.length)}</Notice>
                  {gates.map((gate) => (
                    <GateChoice key={gate.node_id} gate={gate} waived={waivers.get(gate.node_id)} onChoose={(waived) => setWaivers(new Map(waivers).set(gate.node_id, waived))} />
                  ))}
                </section>
              )}
              <Field label={words.note}>{({ id }) => <input id={id} autoFocus className="input" autoComplete="off" maxLength={2000} value={note} onChange={(event) => setNote(event.target.value)} />}</Field>
              {send.error && <Notice tone="danger">{refusals.map(({ message }) => message).join(' ') || send.error.message}</Notice>}
              {warnings.length > 0 && <ProblemList problems={warnings} />}
              <Since live={live} />
            </>
          )
        }
      </Loaded>
    </Dialog>
  );
}
