import { useState, type ReactNode } from 'react';
import { TextOrFile, type Source } from '../../form/TextOrFile';
import { isObject, objectOf, pretty, tryParse } from '../../json';
import { findNode, nameIn } from '../../model/document';
import { carriesValue, portsOf } from '../../model/ports';
import { Button, Dialog, Notice } from '../../ui';
import { t } from '../../wording';
import { samplesOf, useEditor, type Editor } from '../state/store';
import { pin } from './pins';

function startingText({ catalog, doc, state }: Editor, id: string): string {
  const node = findNode(doc, id);
  const ports = node ? portsOf(catalog, node, 'outputs').filter((port) => port.exposed && carriesValue(port) && port.id !== 'error') : [];
  return pretty(samplesOf(state).outputs.get(id) ?? objectOf(ports.map((port) => [port.id, null])));
}

export function PinDialog({ node }: { node: string }): ReactNode {
  const editor = useEditor();
  const [source, setSource] = useState<Source>(() => ({ text: startingText(editor, node) }));
  const [refused, setRefused] = useState<Source>();
  const submit = (): void => {
    const outputs = tryParse(source.text);
    if (!isObject(outputs)) return setRefused(source);
    pin(editor, node, outputs);
    editor.close();
  };
  return (
    <Dialog
      size="wide"
      title={t.editor.data.writeTitle(nameIn(editor.doc, node))}
      description={t.editor.data.writeHint}
      onClose={editor.close}
      onSubmit={submit}
      actions={
        <>
          <Button onClick={editor.close}>{t.actions.cancel}</Button>
          <Button kind="primary" type="submit" icon="mdi:pin-outline">
            {t.editor.data.pin}
          </Button>
        </>
      }
    >
      <TextOrFile label={t.editor.data.output} accept=".json" source={source} onChange={setSource} />
      {refused === source && <Notice tone="danger">{t.editor.data.notObject}</Notice>}
    </Dialog>
  );
}
