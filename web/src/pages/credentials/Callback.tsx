import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Link, useLocation, useSearchParams } from 'wouter';
import { api } from '../../api/client';
import { Empty, Loading, toast } from '../../ui';
import { t } from '../../wording';

const words = t.credentials;

async function finish(answer: URLSearchParams): Promise<string> {
  const [code, state, refusal] = [answer.get('code'), answer.get('state'), answer.get('error_description') ?? answer.get('error')];
  if (!code || !state) throw new Error(refusal ? words.refused(refusal) : words.noAnswer);
  return (await api.post('/consents', { body: { code, state } })).name;
}

/** Where an OAuth provider sends a person back to. */
export default function Callback(): ReactNode {
  const [[answer], [, navigate]] = [useSearchParams(), useLocation()];
  const [failure, setFailure] = useState<Error>();
  const isSent = useRef(false); // A code serves once.
  useEffect(() => {
    if (isSent.current) return;
    isSent.current = true;
    finish(answer).then((name) => {
      toast(words.isConnected(name));
      navigate('/credentials', { replace: true });
    }, setFailure);
  }, [answer, navigate]);
  if (!failure) return <Loading />;
  return (
    <Empty icon="mdi:key-alert-outline" title={words.failed} hint={failure.message}>
      <Link href="/credentials" replace className="button primary">
        {words.back}
      </Link>
    </Empty>
  );
}
