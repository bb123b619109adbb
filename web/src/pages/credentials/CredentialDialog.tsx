import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { useCredentials, type Credential } from '../../api/credentials';
import { asText, entriesOf } from '../../json';
import { Icon } from '../../ui';
import { t } from '../../wording';
import { Check, FormDialog, listIn, refuseTaken, SelectField, TextField, useForm, type Closable } from '../parts';

const [words, shared] = [t.credentials, t.admin.secrets];

type Kind = Credential['kind'];

/** What a new credential starts with. */
export type CredentialDraft = Partial<Record<'secret' | 'username' | 'parameter' | 'hosts', string> & { kind: Kind }>;

interface Props extends Closable {
  credential?: Credential;
  draft?: CredentialDraft;
  /** Says why the dialog has opened. */
  reason?: string;
  onSaved?: (name: string) => void;
}

export function CredentialDialog({ credential, draft, reason, onSaved, onClose }: Props): ReactNode {
  const redirectUrl = useCredentials().data?.redirect_url ?? '';
  const [form, bind] = useForm({
    name: credential?.name ?? '',
    kind: credential?.kind ?? 'bearer',
    secret: '',
    username: '',
    parameter: credential?.parameter ?? '',
    hosts: credential?.hosts.join(', ') ?? '',
    workflows: credential?.workflows.join(', ') ?? '',
    description: credential?.description ?? '',
    client_id: credential?.client_id ?? '',
    auth_url: credential?.auth_url ?? '',
    token_url: credential?.token_url ?? '',
    scopes: credential?.scopes.join(' ') ?? '',
    extra: new URLSearchParams(entriesOf(credential?.extra).map(([key, text]) => [key, asText(text)])).toString(),
    secret_in_body: credential?.secret_in_body ?? false,
    proxy: credential?.proxy ?? '',
    ca_certificate: credential?.ca_certificate ?? '',
    ...draft,
  });
  const { name, kind, description, client_id, auth_url, token_url, secret_in_body, ca_certificate } = form;
  const [isOAuth, keepsSecret] = [kind.startsWith('oauth2'), kind === credential?.kind];
  const parameter = kind === 'header' || kind === 'query' || kind === 'path' ? words.parameters[kind] : undefined;
  const secretHint = keepsSecret ? shared.keepValue : shared.valueHint;

  const submit = async (): Promise<void> => {
    if (!credential) refuseTaken(name, (await api.get('/credentials')).items.map((other) => other.name));
    const oauth = { client_id, token_url, secret_in_body, scopes: form.scopes.split(/\s+/).filter(Boolean), extra: Object.fromEntries(new URLSearchParams(form.extra)) };
    const body = {
      ...{ kind, description, ca_certificate, hosts: listIn(form.hosts), workflows: listIn(form.workflows), secret: form.secret || undefined },
      ...(kind === 'basic' && form.username && { username: form.username }),
      ...(parameter && { parameter: form.parameter }),
      ...(isOAuth && oauth),
      ...(kind === 'oauth2_code' && { auth_url }),
      // What is shown lacks the proxy's password.
      ...(form.proxy !== credential?.proxy && { proxy: form.proxy }),
    };
    await api.put('/credentials/{name}', { path: { name }, body });
    onSaved?.(name);
  };

  return (
    <FormDialog title={credential ? t.admin.editNamed(name) : words.new} description={reason} action={credential ? t.actions.save : t.actions.create} {...{ submit, onClose }}>
      {!credential && <TextField label={t.admin.name} hint={words.nameHint} required {...bind('name')} />}
      <SelectField label={words.kind} options={Object.entries(words.kinds)} value={kind} onChange={(next) => bind('kind').onChange(next as Kind)} />
      <TextField label={shared.hosts} hint={words.hostsHint} required {...bind('hosts')} />
      {parameter && <TextField {...parameter} required={kind !== 'path'} {...bind('parameter')} />}
      {kind === 'basic' && <TextField label={words.username} hint={secretHint} {...bind('username')} />}
      {isOAuth && <TextField label={words.clientId} required {...bind('client_id')} />}
      <TextField label={words.secrets[kind]} hint={secretHint} required={!keepsSecret && kind !== 'basic' && kind !== 'oauth2_code'} type="password" autoComplete="new-password" {...bind('secret')} />
      {kind === 'oauth2_code' && <TextField label={words.authUrl} required {...bind('auth_url')} />}
      {isOAuth && <TextField label={words.tokenUrl} required {...bind('token_url')} />}
      {isOAuth && <TextField label={words.scopes} hint={words.scopesHint} {...bind('scopes')} />}
      {kind === 'oauth2_code' && <TextField label={words.redirectUrl} hint={words.redirectHint} readOnly value={redirectUrl} onChange={() => undefined} onFocus={({ target }) => target.select()} />}
      <details className="fold">
        <summary>
          <Icon name="mdi:chevron-right" size={16} />
          {words.more}
        </summary>
        <div className="fields">
          <TextField label={t.admin.description} {...bind('description')} />
          <TextField label={shared.workflows} hint={shared.workflowsHint} {...bind('workflows')} />
          {isOAuth && <TextField label={words.extra} hint={words.extraHint} {...bind('extra')} />}
          {isOAuth && <Check label={words.secretInBody} {...bind('secret_in_body')} />}
          <TextField label={words.proxy} hint={words.proxyHint} {...bind('proxy')} />
          <TextField label={words.ca} hint={words.caHint} rows={3} {...bind('ca_certificate')} />
        </div>
      </details>
    </FormDialog>
  );
}
