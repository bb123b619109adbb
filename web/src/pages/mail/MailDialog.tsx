import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { t } from '../../wording';
import { FormDialog, SelectField, TextField, useForm, type Closable } from '../parts';

const words = t.mail;

export function MailDialog({ setup, onClose }: Closable & { setup: Schema<'MailSetup'> }): ReactNode {
  const start = { host: setup.host, port: setup.port > 0 ? String(setup.port) : '', security: setup.security || 'starttls', username: setup.username, password: '', from: setup.from };
  const [{ port, security, password, ...rest }, bind] = useForm(start);
  const signsIn = rest.username.trim() !== '';
  const hasStored = setup.stored && setup.has_password;
  const submit = (): Promise<unknown> =>
    api.put('/mail', { body: { ...rest, port: Number(port), security: security as Schema<'MailChange'>['security'], password: (signsIn && password) || undefined } });
  return (
    <FormDialog title={words.server} description={setup.host && !setup.stored ? words.overrideHint : undefined} action={t.actions.save} {...{ submit, onClose }}>
      <TextField label={words.host} hint={words.hostHint} required {...bind('host')} />
      <SelectField label={words.security} options={Object.entries(words.securities)} {...bind('security')} />
      <TextField label={words.port} hint={words.portHint} type="number" min={1} max={65535} {...bind('port')} />
      <TextField label={words.from} hint={words.fromHint} required {...bind('from')} />
      <TextField label={words.username} hint={words.usernameHint} {...bind('username')} />
      {signsIn && <TextField label={words.password} hint={hasStored ? words.keepPassword : words.passwordHint} type="password" autoComplete="new-password" required={!hasStored} {...bind('password')} />}
    </FormDialog>
  );
}
