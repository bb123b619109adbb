import { skipToken, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link, useLocation, useParams } from 'wouter';
import { fetchCatalog } from '../../api/catalog';
import { api } from '../../api/client';
import { useMay, useSession } from '../../api/session';
import { fetchDraft, fetchVersion } from '../../api/workflows';
import { links } from '../../app/links';
import { Conversation } from '../../chat/Conversation';
import { useTranscript } from '../../chat/useTranscript';
import { SchemaForm } from '../../form/SchemaForm';
import { entriesOf, type JsonObject } from '../../json';
import { inputsSchema } from '../../model/launch';
import { Empty, Failure, Loading, Page } from '../../ui';
import { t } from '../../wording';
import { useDialog } from '../parts';
import { SessionMenu } from './SessionMenu';

const words = t.chat.sessions;

async function describe(id: string, isTest: boolean): Promise<{ name: string; schema?: JsonObject }> {
  const { doc, published } = await fetchDraft(id);
  const { name } = doc;
  const schema = inputsSchema(await fetchCatalog(), isTest ? doc : await fetchVersion(id, published));
  return { name, schema: entriesOf(schema.properties).length > 0 ? schema : undefined };
}

export default function SessionPage(): ReactNode {
  const { id = '' } = useParams();
  const [may, [, navigate], [dialog, open]] = [useMay(), useLocation(), useDialog()];
  const me = useSession((state) => state.session?.user?.id);
  const followed = useTranscript(id);
  const session = followed.transcript?.session;
  const workflow = session?.workflow_id;
  const { data } = useQuery({ queryKey: ['chat-form', id], queryFn: workflow && may('viewWorkflows') ? () => describe(workflow, session.draft) : skipToken });
  const [inputs, setInputs] = useState<JsonObject>({});
  if (!session) return followed.error ? <Failure error={followed.error} retry={() => location.reload()} /> : <Loading />;

  // Somebody else's chat is only watched, so that nobody speaks in another's name by mistake.
  const isMine = may('chat') && session.owner_id !== undefined && (me === undefined || session.owner_id === me);
  const hint = (
    <>
      {data ? <Link href={links.editor(session.workflow_id)}>{data.name}</Link> : workflow} · {session.owner_id ? (session.owner_name ?? session.owner_id) : words.visitor}
    </>
  );
  return (
    <Page title={session.name || words.unnamed} hint={hint} actions={<SessionMenu {...{ session, open }} onDeleted={() => navigate('/sessions')} />}>
      <div className="card session-card">
        {isMine && data?.schema && <SchemaForm schema={data.schema} value={inputs} onChange={setInputs} />}
        <Conversation
          followed={followed}
          mayBeEmpty={data?.schema !== undefined}
          send={isMine ? (content) => api.post('/sessions/{id}/turns', { path: { id }, body: { content, inputs } }) : undefined}
          empty={<Empty icon="mdi:chat-outline" title={words.empty} hint={words.emptyHint} />}
        />
      </div>
      {dialog}
    </Page>
  );
}
