import { useState, type ReactNode } from 'react';
import { api } from '../api/client';
import { readDoc } from '../model/document';
import type { PlacedProblem, Remedy } from '../model/problems';
import { Button, toast, toastError } from '../ui';
import { t } from '../wording';
import { useEditor, type Editor } from './state/store';

/** The server makes the edit, so that a remedy means the same everywhere. It is one step of the history. */
async function take(editor: Editor, problem: PlacedProblem, remedy: Remedy, params: Record<string, string>): Promise<void> {
  const { doc } = editor;
  const { document, label } = await api.post('/remedy', { body: { document: doc, problem: problem.id ?? '', remedy: remedy.id, params } });
  if (editor.doc !== doc) return toast(t.doctor.overtaken, 'warning');
  editor.edit(() => readDoc(document));
  toast(t.doctor.done(label));
}

function RemedyForm({ problem, remedy }: { problem: PlacedProblem; remedy: Remedy }): ReactNode {
  const editor = useEditor();
  const [param] = remedy.params;
  const [choice, setChoice] = useState(param?.default ?? '');
  const [busy, setBusy] = useState(false);
  const control = { className: 'input', value: choice, required: true, onChange: (event: { target: { value: string } }) => setChoice(event.target.value) };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        setBusy(true);
        void take(editor, problem, remedy, param ? { [param.name]: choice } : {})
          .catch(toastError)
          .finally(() => setBusy(false));
      }}
    >
      {param && (
        <label>
          {remedy.label}
          {param.options ? (
            <select {...control}>
              <option value="">{t.doctor.choose}</option>
              {param.options.map((option) => (
                <option key={option}>{option}</option>
              ))}
            </select>
          ) : (
            <input {...control} />
          )}
        </label>
      )}
      <Button small type="submit" busy={busy} icon={remedy.destructive ? 'mdi:alert-outline' : undefined} title={remedy.destructive ? t.doctor.destructive : undefined} data-destructive={remedy.destructive}>
        {param ? t.doctor.apply : remedy.label}
      </Button>
    </form>
  );
}

export function Remedies({ problem }: { problem: PlacedProblem }): ReactNode {
  if (!problem.remedies?.length) return null;
  return (
    <div className="remedies" role="group" aria-label={t.doctor.remedies}>
      {problem.remedies.map((remedy) => (
        <RemedyForm key={`${problem.id} ${remedy.id} ${remedy.params[0]?.default}`} problem={problem} remedy={remedy} />
      ))}
    </div>
  );
}
