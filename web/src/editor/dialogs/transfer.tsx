import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api } from '../../api/client';
import { readWorkflow, type Format } from '../../api/workflows';
import { TextOrFile, type Source } from '../../form/TextOrFile';
import { stringify } from '../../json';
import { legible } from '../../model/layout';
import { isError } from '../../model/problems';
import { Refusal } from '../../pages/parts';
import { Button, copyText, Dialog, download, Loaded, Notice, Tabs, toast } from '../../ui';
import { t } from '../../wording';
import { insert, replaceDraft } from '../state/actions';
import { useEditor } from '../state/store';

const words = t.editor.transfer;

export function ImportDialog(): ReactNode {
  const editor = useEditor();
  const [source, setSource] = useState<Source>({ text: '' });
  const read = useMutation({
    async mutationFn(replaces: boolean) {
      const { doc, problems } = await readWorkflow(source.text, source.name);
      if (replaces) replaceDraft(editor, doc);
      else insert(editor, legible(editor.catalog, doc), editor.view.spot());
      const [first] = problems.filter((problem) => isError(problem) && problem.code !== 'WORKFLOW_MISSING_ID');
      if (first) toast(words.fault(first), 'danger');
      editor.close();
    },
  });
  const isReady = source.text.trim() !== '' && !read.isPending;
  const isEmpty = editor.doc.nodes.length === 0;
  return (
    <Dialog
      size="wide"
      title={words.importTitle}
      description={words.importHint}
      onClose={editor.close}
      actions={
        <>
          {!isEmpty && (
            <Button disabled={!isReady} onClick={() => read.mutate(false)}>
              {words.addTo}
            </Button>
          )}
          <Button kind="primary" disabled={!isReady} onClick={() => read.mutate(true)}>
            {isEmpty ? words.import : words.replace}
          </Button>
        </>
      }
    >
      <TextOrFile label={words.text} accept=".yaml,.yml,.json" source={source} onChange={setSource} />
      <Refusal error={read.error} />
    </Dialog>
  );
}

const extensions: Record<Format, string> = { short: 'yaml', flowdrop: 'json', drupal: 'yml', mermaid: 'mmd' };

export function ExportDialog(): ReactNode {
  const { doc, close } = useEditor();
  const [to, setTo] = useState<Format>('short');
  const query = useQuery({ queryKey: ['export', doc.id, to], queryFn: () => api.post('/convert', { body: { text: stringify(doc), to, export: true } }), gcTime: 0 });
  const text = query.data?.text ?? '';
  const content = <Loaded query={query}>{() => <textarea readOnly className="input mono" aria-label={words.formats[to]} rows={18} wrap="off" value={text} />}</Loaded>;
  return (
    <Dialog
      size="wide"
      title={words.exportTitle}
      onClose={close}
      actions={
        <>
          <Button icon="mdi:content-copy" disabled={!text} onClick={() => void copyText(text)}>
            {t.actions.copy}
          </Button>
          <Button kind="primary" icon="mdi:tray-arrow-down" disabled={!text} onClick={() => download(`${doc.id}.${extensions[to]}`, text)}>
            {t.actions.download}
          </Button>
        </>
      }
    >
      {query.data?.notes?.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
      <div className="export">
        <Tabs label={words.format} value={to} onChange={setTo} tabs={(Object.keys(extensions) as Format[]).map((id) => ({ id, label: words.formats[id], content }))} />
      </div>
    </Dialog>
  );
}
