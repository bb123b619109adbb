import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Redirect, useLocation } from 'wouter';
import { useLocationProperty } from 'wouter/use-browser-location';
import { api } from '../../api/client';
import { readSession, startSession, useSession, type Session } from '../../api/session';
import { base } from '../../app/base';
import { Button, Loaded, useTitle } from '../../ui';
import { t } from '../../wording';
import { FormDialog, Refusal, TextField, useForm } from '../parts';
import { NewPassword } from './NewPassword';
import { ProviderAgain, ProviderChoice } from './provider';

const words = t.console.session;

/** Shows its children to somebody who is signed in. If the session ends, they stay, under a dialog. */
export function SessionGate({ children }: { children: ReactNode }): ReactNode {
  const query = useQuery({ queryKey: ['session'], queryFn: readSession });
  const { session, hasExpired } = useSession();
  const [path] = useLocation();
  if (!session) return <Loaded query={query}>{() => null}</Loaded>;
  if (session.setup_needed && (path === '/setup' || (!session.user && !session.oidc_label))) return <SetUp />;
  if (!session.user) return <SignIn provider={session.oidc_label} />;
  return (
    <>
      {path === '/setup' ? <Redirect to="/" replace /> : children}
      {hasExpired && (session.user.oidc && session.oidc_label ? <ProviderAgain name={session.user.name} provider={session.oidc_label} /> : <SignInAgain name={session.user.name} />)}
    </>
  );
}

interface DoorwayProps {
  title: string;
  hint: string;
  action: string;
  /** The OIDC provider's name. With one, the form is the second choice. */
  provider?: string;
  enter: () => Promise<Session>;
  children: ReactNode;
}

function Doorway({ title, hint, action, provider, enter, children }: DoorwayProps): ReactNode {
  useTitle(title);
  const send = useMutation({ mutationFn: enter, onSuccess: startSession, gcTime: 0 });
  return (
    <main className="doorway">
      <div className="row">
        <img src={`${base}/logo.svg`} alt="" width={32} height={32} />
        <h2>{t.product}</h2>
      </div>
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          send.mutate();
        }}
      >
        <div className="stack tight">
          <h1>{title}</h1>
          <p className="muted">{hint}</p>
        </div>
        {provider && <ProviderChoice provider={provider} />}
        {children}
        <Refusal error={send.error} />
        <Button kind={provider ? undefined : 'primary'} type="submit" busy={send.isPending}>
          {action}
        </Button>
      </form>
    </main>
  );
}

function SignIn({ provider }: { provider?: string }): ReactNode {
  const [body, bind] = useForm({ name: '', password: '' });
  return (
    <Doorway title={words.signIn} hint={words.signInHint} action={words.signIn} provider={provider} enter={() => api.post('/session', { body })}>
      <TextField label={words.login} required autoFocus={!provider} autoComplete="username" autoCapitalize="none" {...bind('name')} />
      <TextField label={words.password} required type="password" autoComplete="current-password" {...bind('password')} />
    </Doorway>
  );
}

function SetUp(): ReactNode {
  const fragment = useLocationProperty(() => location.hash.slice(1));
  const [{ link, name, email, password }, bind] = useForm({ link: '', name: '', email: '', password: '' });
  const token = fragment || link.slice(link.indexOf('#') + 1).trim();
  return (
    <Doorway title={words.setUp} hint={words.setUpHint} action={words.setUpAction} enter={() => api.post('/setup', { body: { token, name, password, email: email || undefined } })}>
      {!fragment && <TextField label={words.link} hint={words.linkHint} required {...bind('link')} />}
      <TextField label={words.name} required autoComplete="username" autoCapitalize="none" {...bind('name')} />
      <TextField label={words.email} type="email" autoComplete="email" {...bind('email')} />
      <NewPassword label={words.password} {...bind('password')} />
    </Doorway>
  );
}

function SignInAgain({ name }: { name: string }): ReactNode {
  const [{ password }, bind] = useForm({ password: '' });
  return (
    <FormDialog
      title={words.expired}
      description={words.expiredHint(name)}
      action={words.signIn}
      submit={() => api.post('/session', { body: { name, password } }).then(startSession)}
      onClose={() => useSession.setState({ hasExpired: false })}
    >
      <input hidden readOnly autoComplete="username" value={name} />
      <TextField label={words.password} required type="password" autoComplete="current-password" {...bind('password')} />
      <a className="small" href={`${base}/`}>
        {words.asAnother}
      </a>
    </FormDialog>
  );
}
