import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { nameIn } from '../../model/document';
import type { Given } from '../../model/launch';
import { LaunchFields } from '../../pages/workflows/LaunchFields';
import { Button, Dialog, Notice } from '../../ui';
import { t } from '../../wording';
import { useEditor } from '../state/store';
import { runTest, trialOf, type Manner } from './actions';

export function TestDialog({ upTo, manner }: { upTo?: string; manner?: Manner }): ReactNode {
  const editor = useEditor();
  const { catalog, state } = editor;
  const [{ doc }] = useState(() => trialOf(editor, upTo, {}));
  const [given, setGiven] = useState<Given>(state.lastInputs ?? { inputs: {} });
  const start = useMutation({ mutationFn: () => runTest(editor, given, upTo, manner), onSuccess: editor.close });

  const words = t.editor.test;
  return (
    <Dialog
      title={upTo === undefined ? words.formTitle : words.upToTitle(nameIn(doc, upTo))}
      description={words.formHint}
      onClose={editor.close}
      onSubmit={() => start.mutate()}
      actions={
        <>
          <Button onClick={editor.close}>{t.actions.cancel}</Button>
          <Button kind="primary" type="submit" icon="mdi:play" busy={start.isPending}>
            {words.start}
          </Button>
        </>
      }
    >
      <LaunchFields {...{ catalog, doc, given }} onChange={setGiven} />
      {start.error && <Notice tone="danger">{start.error.message}</Notice>}
    </Dialog>
  );
}
