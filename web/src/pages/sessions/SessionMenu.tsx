import { useState, type ReactNode } from 'react';
import { api } from '../../api/client';
import { useMay } from '../../api/session';
import type { ChatSession } from '../../chat/transcript';
import { t } from '../../wording';
import { askToDelete, deleteItem, FormDialog, RowMenu, TextField, type Closable, type useDialog } from '../parts';

const words = t.chat.sessions;

function RenameDialog({ session, onClose }: Closable & { session: ChatSession }): ReactNode {
  const [name, setName] = useState(session.name);
  return (
    <FormDialog title={words.rename} action={t.actions.save} submit={() => api.patch('/sessions/{id}', { path: { id: session.id }, body: { name } })} onClose={onClose}>
      <TextField label={words.name} value={name} onChange={setName} required autoFocus />
    </FormDialog>
  );
}

export function SessionMenu({ session, open, onDeleted }: { session: ChatSession; open: ReturnType<typeof useDialog>[1]; onDeleted?: () => void }): ReactNode {
  const may = useMay();
  const name = session.name || words.unnamed;
  const remove = (): Promise<void> => api.delete('/sessions/{id}', { path: { id: session.id } }).then(onDeleted);
  return (
    <RowMenu
      name={name}
      items={[
        may('chat') && { label: words.rename, icon: 'mdi:pencil-outline', run: () => open((props) => <RenameDialog session={session} {...props} />) },
        may('deleteSessions') && deleteItem(() => askToDelete(name, words.consequence, remove)),
      ]}
    />
  );
}
