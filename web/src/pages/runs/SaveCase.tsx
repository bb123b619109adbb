import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import type { Run } from '../../api/runs';
import { Button, copyText, Dialog, download, Loaded, Notice } from '../../ui';
import { t } from '../../wording';
import { useDialog, type Closable } from '../parts';
import { isBuiltIn } from './summary';

const words = t.testMode;

export function SaveCase({ run }: { run: Run }): ReactNode {
  const [dialog, open] = useDialog();
  if (isBuiltIn(run)) return null;
  return (
    <>
      <Button icon="mdi:tray-arrow-down" onClick={() => open((props) => <CaseDialog {...props} id={run.id} />)}>
        {words.saveCase}
      </Button>
      {dialog}
    </>
  );
}

function CaseDialog({ id, onClose }: Closable & { id: string }): ReactNode {
  const query = useQuery({ queryKey: ['run-case', id], queryFn: () => api.get('/runs/{id}/case', { path: { id } }), gcTime: 0 });
  const saved = query.data;
  const actions = saved && (
    <>
      <Button icon="mdi:content-copy" onClick={() => void copyText(saved.text)}>
        {t.actions.copy}
      </Button>
      <Button kind="primary" icon="mdi:tray-arrow-down" onClick={() => download(saved.name, saved.text)}>
        {t.actions.download}
      </Button>
    </>
  );
  return (
    <Dialog size="wide" title={words.saveCase} description={saved && words.caseHint(saved.name)} {...{ onClose, actions }}>
      <Loaded query={query}>
        {({ text, notes }) => (
          <>
            {notes.map((note) => (
              <Notice key={note} tone="warning">
                {note}
              </Notice>
            ))}
            <textarea readOnly className="input mono" aria-label={words.caseText} rows={18} wrap="off" value={text} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
