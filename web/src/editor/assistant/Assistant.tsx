import './assistant.css';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { Conversation } from '../../chat/Conversation';
import { ArtifactView } from '../../chat/Entry';
import { useTranscript } from '../../chat/useTranscript';
import { Empty, IconButton, Loaded, toastError } from '../../ui';
import { t } from '../../wording';
import { useEditor } from '../state/store';
import { proposalIn } from './Proposal';

const words = t.assistant;

/** The author's conversation about the draft. It is a session, which the first message creates. */
export default function Assistant(): ReactNode {
  const editor = useEditor();
  const path = { id: editor.doc.id };
  const query = useQuery({ queryKey: ['assistant', path.id], queryFn: () => api.get('/workflows/{id}/chat/messages', { path, query: { limit: 1 } }), gcTime: 0 });
  const session = query.data?.session_id;
  const followed = useTranscript(session);
  const send = async (content: string): Promise<void> => {
    await api.post('/workflows/{id}/chat/messages', { path, body: { content, document: editor.doc } });
    if (!session) await query.refetch();
  };
  const clear = (): void => void api.delete('/workflows/{id}/chat/messages', { path }).then(() => query.refetch(), toastError);
  return (
    <aside className="side-chat" aria-label={words.title}>
      <header className="row">
        <h2 className="grow">{words.title}</h2>
        <IconButton small icon="mdi:broom" label={words.clear} disabled={!session} onClick={clear} />
        <IconButton small icon="mdi:close" label={words.close} onClick={() => editor.set({ side: undefined })} />
      </header>
      <ArtifactView value={proposalIn}>
        <Loaded query={query}>{() => <Conversation {...{ followed, send }} empty={<Empty icon="mdi:creation-outline" title={words.empty} hint={words.emptyHint} />} />}</Loaded>
      </ArtifactView>
    </aside>
  );
}
