import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { SchemaForm } from '../../form/SchemaForm';
import { asObject, asText, objectOf, type JsonObject } from '../../json';
import { nameIn, titleOf } from '../../model/document';
import { inputsSchema, nodesThatCan } from '../../model/launch';
import { Button, Dialog, Notice } from '../../ui';
import { t } from '../../wording';
import { useEditor, type TestInputs } from '../state/store';
import { runTest, trialOf } from './actions';

export function TestDialog({ upTo }: { upTo?: string }): ReactNode {
  const editor = useEditor();
  const { catalog, state } = editor;
  const [{ doc }] = useState(() => trialOf(editor, upTo, {}));
  const [given, setGiven] = useState<TestInputs>(state.lastInputs ?? { inputs: {} });
  const start = useMutation({ mutationFn: () => runTest(editor, given, upTo), onSuccess: editor.close });

  const triggers = nodesThatCan(catalog, doc, 'is_trigger');
  const words = t.editor.test;
  const others = objectOf([
    ['message', nodesThatCan(catalog, doc, 'takes_chat_message').length > 0 ? { type: 'string', format: 'multiline', title: words.message } : undefined],
    ['trigger', triggers.length > 1 ? { title: words.trigger, oneOf: triggers.map((node) => ({ const: node.id, title: titleOf(node) })) } : undefined],
    ['event', triggers.length > 0 ? { type: 'object', title: words.event, description: words.eventHint } : undefined],
  ]);
  const setOthers = ({ message, trigger, event }: JsonObject): void =>
    setGiven({ inputs: given.inputs, message: asText(message) || undefined, trigger: asText(trigger) || undefined, event: event === undefined ? undefined : asObject(event) });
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
      <SchemaForm schema={inputsSchema(catalog, doc)} value={given.inputs} onChange={(inputs) => setGiven({ ...given, inputs })} />
      <SchemaForm schema={{ properties: others }} value={{ ...given }} onChange={setOthers} />
      {start.error && <Notice tone="danger">{start.error.message}</Notice>}
    </Dialog>
  );
}
