import { useQuery } from '@tanstack/react-query';
import type { ClipboardEvent, ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { Ago } from '../../ui';
import { formatList, t } from '../../wording';
import { Check, FormDialog, listIn, Named, refuseTaken, TextField, useForm, type Closable } from '../parts';
import { TaggedValues } from './TaggedValues';

type Secret = Schema<'Secret'>;

const words = t.admin.secrets;

export default function Secrets(): ReactNode {
  const query = useQuery({ queryKey: ['secrets'], queryFn: () => api.get('/secrets') });
  return (
    <TaggedValues
      {...{ words, query }}
      icon="mdi:lock-outline"
      root="secrets"
      form={(props, secret) => <SecretDialog {...props} secret={secret} />}
      remove={(name) => api.delete('/secrets/{name}', { path: { name } })}
      columns={[
        { title: t.admin.name, cell: ({ name, description }) => <Named name={name} note={description} /> },
        { title: words.hosts, minor: true, cell: ({ hosts }) => formatList(hosts) || <span className="muted">{words.anywhere}</span> },
        { title: words.workflows, minor: true, cell: ({ workflows }) => formatList(workflows) || <span className="muted">{words.all}</span> },
        { title: t.admin.changed, fit: true, cell: ({ changed_at }) => <Ago moment={changed_at} /> },
      ]}
    />
  );
}

function SecretDialog({ secret, onClose }: Closable & { secret?: Secret }): ReactNode {
  const [{ name, value, hasLines, description, hosts, workflows }, bind] = useForm({
    name: secret?.name ?? '',
    value: '',
    hasLines: false,
    description: secret?.description ?? '',
    hosts: secret?.hosts.join(', ') ?? '',
    workflows: secret?.workflows.join(', ') ?? '',
  });
  const submit = async (): Promise<Secret> => {
    if (!secret) refuseTaken(name, (await api.get('/secrets')).items.map((other) => other.name));
    return api.put('/secrets/{name}', { path: { name }, body: { value: value || undefined, description, hosts: listIn(hosts), workflows: listIn(workflows) } });
  };
  // A password field would drop the line breaks of a pasted key.
  const keepLines = (event: ClipboardEvent): void => {
    const pasted = event.clipboardData.getData('text');
    if (!pasted.trim().includes('\n')) return;
    event.preventDefault();
    bind('hasLines').onChange(true);
    bind('value').onChange(pasted);
  };
  return (
    <FormDialog title={secret ? t.admin.editNamed(name) : words.new} action={secret ? t.actions.save : t.actions.create} {...{ submit, onClose }}>
      {!secret && <TextField label={t.admin.name} hint={words.nameHint} required {...bind('name')} />}
      <TextField label={t.admin.value} hint={secret ? words.keepValue : words.valueHint} required={!secret} type="password" autoComplete="new-password" rows={hasLines ? 5 : undefined} onPaste={keepLines} {...bind('value')} />
      <Check label={words.hasLines} {...bind('hasLines')} />
      <TextField label={t.admin.description} {...bind('description')} />
      <TextField label={words.hosts} hint={words.hostsHint} {...bind('hosts')} />
      <TextField label={words.workflows} hint={words.workflowsHint} {...bind('workflows')} />
    </FormDialog>
  );
}
