import { useMutation, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, type ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { useMay } from '../../api/session';
import { Field } from '../../form/Field';
import { can, typeOf } from '../../model/catalog';
import type { DocNode } from '../../model/document';
import { Button, confirm, copyText, IconButton, JsonView, Notice, toast, toastError } from '../../ui';
import { t } from '../../wording';
import { save } from '../state/saving';
import { useCatalog, useEditor, useEditorState } from '../state/store';
import { rememberTest, startTest } from '../testing/actions';
import { pin } from '../testing/pins';

const words = t.hooks;
const lookEvery = 500;

function useHook(node: DocNode, enabled: boolean): UseQueryResult<Schema<'Hook'> | undefined> {
  const { id } = useEditor().doc;
  const published = useEditorState((state) => state.saved.published);
  const isSaved = useEditorState((state) => state.saved.doc.nodes.some((other) => other.id === node.id));
  return useQuery({
    queryKey: ['hooks', id, node.id, published, isSaved],
    queryFn: () => api.get('/workflows/{id}/hooks', { path: { id } }),
    select: ({ items }) => items.find(({ node_id }) => node_id === node.id),
    enabled,
    gcTime: 0,
  });
}

function Address({ node, query }: { node: DocNode; query: ReturnType<typeof useHook> }): ReactNode {
  const { id } = useEditor().doc;
  const hook = query.data;
  const mayRegenerate = useMay()('publish') || !hook?.live;
  const regenerate = useMutation({
    async mutationFn() {
      if (!(await confirm({ ...words.regenerating, danger: true }))) return;
      await api.post('/workflows/{id}/hooks/{node}/regenerate', { path: { id, node: node.id } });
      await query.refetch();
      toast(words.regenerated);
    },
    onError: toastError,
  });
  return (
    <Field label={words.address} description={query.error?.message ?? (hook ? (hook.live ? words.live : words.notLive) : words.minting)}>
      {(control) => (
        <div className="row">
          <input id={control.id} aria-describedby={control.describedBy} className="input grow" readOnly value={hook?.url ?? ''} onFocus={(event) => event.target.select()} />
          <IconButton small icon="mdi:content-copy" label={words.copy} disabled={!hook} onClick={() => void copyText(hook?.url ?? '')} />
          <IconButton small icon="mdi:refresh" label={words.regenerate} disabled={!hook || !mayRegenerate} onClick={() => regenerate.mutate()} />
        </div>
      )}
    </Field>
  );
}

/** What it captures becomes the event of the next test. It listens only for as long as it is shown. */
function Listener({ node, isLive }: { node: DocNode; isLive: boolean }): ReactNode {
  const editor = useEditor();
  const { id } = editor.doc;
  const lastInputs = useEditorState((state) => state.lastInputs);
  const open = useMutation({
    async mutationFn() {
      if (!(await save(editor))) throw new Error(words.unsaved);
      return (await api.post('/workflows/{id}/nodes/{node}/listeners', { path: { id, node: node.id } })).generation;
    },
    onError: toastError,
  });
  const generation = open.data;
  const { data: listener, error } = useQuery({
    queryKey: ['listener', generation],
    async queryFn() {
      const now = await api.get('/workflows/{id}/nodes/{node}/listeners/{generation}', { path: { id, node: node.id, generation: generation ?? '' } });
      if (now.event) rememberTest(editor, { lastInputs: { inputs: {}, ...editor.state.lastInputs, event: now.event, trigger: node.id } });
      return now;
    },
    enabled: ({ state }) => generation !== undefined && (state.data?.status ?? 'listening') === 'listening',
    refetchInterval: lookEvery,
    refetchIntervalInBackground: true, // The author is in the sender's tab.
    gcTime: 0,
  });
  const test = (): void => {
    pin(editor, node.id, undefined); // A pinned output would stand in for the event.
    void startTest(editor);
  };
  useEffect(() => {
    if (generation === undefined) return;
    // One that cannot be stopped expires.
    return () => void api.delete('/workflows/{id}/nodes/{node}/listeners/{generation}', { path: { id, node: node.id, generation } }).catch(() => undefined);
  }, [id, node.id, generation]);

  const status = generation === undefined ? undefined : (listener?.status ?? 'listening');
  if (status === 'listening') {
    const stop = (
      <Button small onClick={open.reset}>
        {words.stop}
      </Button>
    );
    return (
      <>
        <Notice tone="accent" actions={stop}>
          {words.listening} {isLive && words.alsoLive}
        </Notice>
        {error && <Notice tone="warning">{error.message}</Notice>}
        {listener?.refusal && <Notice tone="warning">{words.refused(listener.refusal)}</Notice>}
      </>
    );
  }
  const event = lastInputs?.trigger === node.id ? lastInputs.event : undefined;
  return (
    <>
      {(status === 'expired' || status === 'closed') && <Notice tone="neutral">{words[status]}</Notice>}
      <Button icon="mdi:ear-hearing" busy={open.isPending} onClick={() => open.mutate()}>
        {words.listen}
      </Button>
      {event && (
        <div className="stack tight">
          <div className="row">
            <h2 className="section-title grow">{words.captured}</h2>
            <Button small icon="mdi:play" onClick={test}>
              {words.test}
            </Button>
          </div>
          <JsonView label={words.captured} value={event} />
        </div>
      )}
    </>
  );
}

/** A trigger's address and its test listener, as far as its type has them. */
export function Inbound({ node }: { node: DocNode }): ReactNode {
  const type = typeOf(useCatalog(), node);
  const hasAddress = can(type, 'has_inbound_token');
  const hook = useHook(node, hasAddress);
  const mayListen = useMay()('launch') && can(type, 'supports_test_listen');
  return (
    <>
      {hasAddress && <Address node={node} query={hook} />}
      {mayListen && <Listener node={node} isLive={hook.data?.live ?? false} />}
    </>
  );
}
