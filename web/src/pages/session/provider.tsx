import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { readSession, startSession, useSession } from '../../api/session';
import { base } from '../../app/base';
import { Dialog } from '../../ui';
import { t } from '../../wording';

const words = t.console.session;

const startUrl = (page: string): string => `${base}/oidc/start?return=${encodeURIComponent(page)}`;

/** Leads to the OIDC provider, and from there back to this page. */
export function ProviderChoice({ provider }: { provider: string }): ReactNode {
  return (
    <>
      <a className="button primary" href={startUrl(location.pathname.slice(base.length) + location.search)}>
        {words.signInWith(provider)}
      </a>
      <p className="or muted small">{words.orPassword}</p>
    </>
  );
}

async function noticeSignIn(): Promise<null> {
  const session = await readSession();
  if (session.user) startSession(session);
  return null;
}

/** The provider opens in another tab, so that this one keeps its work. */
export function ProviderAgain({ name, provider }: { name: string; provider: string }): ReactNode {
  useQuery({ queryKey: ['signed-in-again'], queryFn: noticeSignIn, refetchInterval: 2000 });
  return (
    <Dialog title={words.expired} description={words.expiredHint(name)} onClose={() => useSession.setState({ hasExpired: false })}>
      <a className="button primary" href={startUrl('/')} target="_blank" rel="noreferrer">
        {words.signInWith(provider)}
      </a>
      <p className="muted small">{words.inNewTab}</p>
    </Dialog>
  );
}
