import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { createDraft, type Draft } from '../../api/workflows';
import { compare, merge } from '../../model/compare';
import { nameIn, type Doc } from '../../model/document';
import { apply } from '../../model/history';
import { Button, Dialog, Notice, toast } from '../../ui';
import { t } from '../../wording';
import { useEditor, useEditorState, type Editor } from '../state/store';
import { Changes } from './Changes';

const words = t.editor.conflict;

/** Carries on from their revision. Undo still leads back to the edits as they were. */
function settle(editor: Editor, theirs: Draft, doc: Doc): void {
  editor.travel((history) => apply(history, () => doc));
  editor.set({ saved: theirs, theirs: undefined, dialog: undefined });
}

export function ConflictDialog(): ReactNode {
  const editor = useEditor();
  const theirs = useEditorState((state) => state.theirs);
  const { doc: mine, catalog, state } = editor;
  const copy = useMutation({
    async mutationFn(theirs: Draft) {
      const { doc } = await createDraft({ ...mine, id: '', name: words.copyName(mine.name.slice(0, 200)) });
      toast(words.copied(doc.name));
      settle(editor, theirs, theirs.doc);
    },
  });
  if (!theirs) return null;

  const merged = merge(state.saved.doc, mine, theirs.doc);
  const theirChanges = compare(state.saved.doc, theirs.doc);
  const describe = ([part, id = '', ...rest]: string[]): string =>
    part === 'nodes' ? [nameIn(theirChanges.union, id), ...rest.slice(rest[1] === 'config' ? 2 : 1)].join(' › ') : [part, id, ...rest].filter(Boolean).join(' › ');
  return (
    <Dialog
      size="wide"
      title={words.title}
      description={merged.clashes.length > 0 ? words.clashing : words.apart}
      onClose={editor.close}
      actions={
        <>
          <Button onClick={() => settle(editor, theirs, theirs.doc)}>{words.discard}</Button>
          <Button busy={copy.isPending} onClick={() => copy.mutate(theirs)}>
            {words.copy}
          </Button>
          <Button kind="primary" onClick={() => settle(editor, theirs, merged.doc)}>
            {words.combine}
          </Button>
        </>
      }
    >
      {merged.clashes.length > 0 && (
        <Notice tone="warning">
          {merged.clashes.map((path, i) => (
            <p key={i}>{describe(path)}</p>
          ))}
        </Notice>
      )}
      <h3 className="section-title" tabIndex={0}>
        {words.theirs}
      </h3>
      <Changes catalog={catalog} comparison={theirChanges} />
      {copy.error && <Notice tone="danger">{copy.error.message}</Notice>}
    </Dialog>
  );
}
