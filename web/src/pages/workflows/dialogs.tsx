import { useState, type ReactNode } from 'react';
import { api } from '../../api/client';
import { useMay } from '../../api/session';
import { fetchDraft, readWorkflow } from '../../api/workflows';
import { TextOrFile, type Source } from '../../form/TextOrFile';
import { readDoc } from '../../model/document';
import { isError, type Problem } from '../../model/problems';
import { toast, toastWarnings } from '../../ui';
import { t } from '../../wording';
import { FormDialog, TextField, useForm, type Closable } from '../parts';
import { importBundle, isBundle, TrustQuestion, trustQuestionOf } from './bundles';
import { createAndOpen, idFrom } from './create';

const words = t.console.workflows;

/** With `copyOf`, it starts from that workflow's draft. */
export function NewDialog({ copyOf, onClose }: Closable & { copyOf?: { id: string; name: string } }): ReactNode {
  const [{ name }, bind] = useForm({ name: copyOf ? words.copyName(copyOf.name) : '' });
  const submit = async (): Promise<string> => {
    const start = copyOf ? (await fetchDraft(copyOf.id)).doc : readDoc({});
    return createAndOpen({ ...start, name: name.trim(), id: idFrom(name) });
  };
  return (
    <FormDialog title={copyOf ? words.duplicate : words.new} action={t.actions.create} {...{ submit, onClose }}>
      <TextField label={words.name} required {...bind('name')} />
    </FormDialog>
  );
}

const isTriggerFile = ({ text }: Source): boolean => /^event_type:/m.test(text) && /^workflow_id:/m.test(text);

async function importTrigger(source: Source): Promise<void> {
  for (const { error, id = '', problems } of (await api.post('/import', { body: { files: [source] } })).items) {
    if (error) throw new Error(error);
    toast(t.schedules.config.imported(id));
    toastWarnings(problems.map(({ message }) => message));
  }
}

export function ImportDialog({ onClose }: Closable): ReactNode {
  const [source, setSource] = useState<Source>({ text: '' });
  const [untrusted, setUntrusted] = useState<Problem>();
  const mayConfirm = useMay()('publishers');
  const takeBundle = (): Promise<void> =>
    importBundle(source).catch((error: unknown) => {
      if (mayConfirm) setUntrusted(trustQuestionOf(error));
      throw error;
    });
  const submit = async (): Promise<void> => {
    if (isBundle(source)) return takeBundle();
    if (isTriggerFile(source)) return importTrigger(source);
    const { doc, problems } = await readWorkflow(source.text, source.name);
    const id = await createAndOpen({ ...doc, id: doc.id || idFrom(doc.name), name: doc.name || words.imported });
    if (doc.id && id !== doc.id) toast(words.idTaken(doc.id, id), 'warning');
    const fault = problems.find((problem) => isError(problem) && !/^WORKFLOW_MISSING_(ID|NAME)$/.test(problem.code));
    if (fault) toast(t.editor.transfer.fault(fault), 'danger');
  };
  if (untrusted) return <TrustQuestion {...{ source, onClose }} cause={untrusted.message} />;
  return (
    <FormDialog size="wide" title={t.editor.transfer.importTitle} description={words.importHint} action={t.actions.import} disabled={!source.text.trim()} {...{ submit, onClose }}>
      <TextOrFile label={t.editor.transfer.text} accept=".yaml,.yml,.json" source={source} onChange={setSource} />
    </FormDialog>
  );
}
