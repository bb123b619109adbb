import { useQuery } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { api } from '../../api/client';
import { ApiError } from '../../api/request';
import { useSession } from '../../api/session';
import { Conversation } from '../../chat/Conversation';
import { useTranscript } from '../../chat/useTranscript';
import { SchemaForm } from '../../form/SchemaForm';
import { withKey, type JsonObject } from '../../json';
import { interfaceOf } from '../../model/document';
import { inputsSchema, nodesThatCan } from '../../model/launch';
import { Empty, Icon, IconButton, Menu } from '../../ui';
import { t } from '../../wording';
import { keep } from '../state/local';
import { useCatalog, useDoc, useEditor, useEditorState, type Editor } from '../state/store';

const words = t.chat.playground;

function openChat(editor: Editor, chatId: string | undefined): void {
  editor.set({ chatId });
  void keep(editor.doc.id, 'test', 'chat', chatId);
}

async function takeTurn(editor: Editor, content: string, inputs: JsonObject): Promise<void> {
  const id = editor.state.chatId ?? (await api.post('/sessions', { body: { workflow_id: editor.doc.id, draft: true } })).id;
  openChat(editor, id);
  try {
    const run = await api.post('/sessions/{id}/turns', { path: { id }, body: { content, inputs, document: withKey(editor.doc, 'parameter_schema', undefined) } });
    editor.set({ runId: run.id, lastInputs: { inputs, message: content } });
  } catch (error) {
    if (error instanceof ApiError && error.problems.length > 0) editor.set({ panel: 'problems' });
    throw error;
  }
}

function EarlierChats({ current }: { current?: string }): ReactNode {
  const editor = useEditor();
  const owner = useSession((state) => state.session?.user?.id);
  const query = { workflow: editor.doc.id, kind: 'draft', owner, limit: 15 } as const;
  const { data, refetch } = useQuery({ queryKey: ['sessions', query, current], queryFn: () => api.get('/sessions', { query }) });
  const items = (data?.items ?? []).map(({ id, name }) => ({ label: name || t.chat.sessions.unnamed, checked: id === current, run: () => openChat(editor, id) }));
  return <Menu items={items} trigger={<IconButton small icon="mdi:history" label={words.earlier} disabled={items.length === 0} onPointerEnter={() => void refetch()} onFocus={() => void refetch()} />} />;
}

/** A chat with the draft. The canvas shows each turn's run. */
export default function Playground(): ReactNode {
  const [editor, catalog, doc] = [useEditor(), useCatalog(), useDoc()];
  const chatId = useEditorState((state) => state.chatId);
  const followed = useTranscript(chatId);
  const [inputs, setInputs] = useState(editor.state.lastInputs?.inputs ?? {});
  const isGone = followed.error instanceof ApiError && [403, 404].includes(followed.error.status);
  useEffect(() => {
    if (isGone) openChat(editor, undefined);
  }, [editor, isGone]);

  const hasInputs = interfaceOf(doc, 'inputs').length > 0;
  const listens = hasInputs || nodesThatCan(catalog, doc, 'takes_chat_message').length > 0;
  return (
    <aside className="side-chat" aria-label={t.chat.title}>
      <header className="row">
        <h2 className="grow">{t.chat.title}</h2>
        <EarlierChats current={chatId} />
        <IconButton small icon="mdi:chat-plus-outline" label={words.fresh} disabled={chatId === undefined} onClick={() => openChat(editor, undefined)} />
        <IconButton small icon="mdi:close" label={words.close} onClick={() => editor.set({ side: undefined })} />
      </header>
      {hasInputs && (
        <details className="fold ruled" open>
          <summary>
            <Icon name="mdi:chevron-right" size={16} />
            {t.chat.inputs}
          </summary>
          <SchemaForm schema={inputsSchema(catalog, doc)} value={inputs} onChange={setInputs} />
        </details>
      )}
      <Conversation
        followed={followed}
        mayBeEmpty={hasInputs}
        send={listens ? (text) => takeTurn(editor, text, inputs) : undefined}
        empty={<Empty icon="mdi:chat-outline" title={listens ? words.empty : words.noInput} hint={listens ? words.hint : words.noInputHint} />}
      />
    </aside>
  );
}
