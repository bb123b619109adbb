import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { useMay } from '../../api/session';
import { Notice } from '../../ui';
import { t } from '../../wording';
import { Check, FormDialog, linesIn, pairsAsLines, pairsIn, Radios, refuseTaken, TextField, useForm, type Closable } from '../parts';

const words = t.mcp;

const idFrom = (label: string): string => label.toLowerCase().replace(/[^a-z0-9]+/g, '_').slice(0, 32).replace(/^[_\d]+|_$/g, '');

export function ServerDialog({ server, list, onClose }: Closable & { server?: Schema<'MCPServer'>; list: Schema<'MCPServerList'> }): ReactNode {
  const may = useMay();
  const [form, bind] = useForm({
    label: server?.label ?? '',
    id: server?.id,
    isCommand: Boolean(server?.command),
    url: server?.url ?? '',
    headers: pairsAsLines(server?.headers, ': '),
    command: server?.command ?? '',
    args: server?.args?.join('\n') ?? '',
    env: pairsAsLines(server?.env, '='),
    timeout: String(server?.timeout ?? 60),
    trust: server?.trust_hints ?? false,
  });
  const id = form.id ?? idFrom(form.label);
  const submit = async (): Promise<unknown> => {
    if (!server) refuseTaken(id, list.items.map((other) => other.id));
    const reach = form.isCommand
      ? { command: form.command, args: linesIn(form.args), env: pairsIn(form.env, '=', words.env) }
      : { url: form.url, headers: pairsIn(form.headers, ':', words.headers) };
    return api.put('/mcp-servers/{id}', { path: { id }, body: { label: form.label, timeout: Number(form.timeout), trust_hints: form.trust, ...reach } });
  };
  return (
    <FormDialog title={server ? t.admin.editNamed(server.label ?? id) : words.add} action={words.connect} {...{ submit, onClose }}>
      <TextField label={t.admin.name} required maxLength={100} {...bind('label')} />
      {!server && <TextField label={t.admin.id} hint={words.idHint} required value={id} onChange={bind('id').onChange} />}
      {may('commands') && <Radios label={words.transport} options={[{ id: false, label: words.byUrl }, { id: true, label: words.byCommand, hint: words.byCommandHint }]} {...bind('isCommand')} />}
      {form.isCommand ? (
        <>
          {!list.allows_commands && <Notice tone="warning">{words.needsFlag}</Notice>}
          <TextField label={words.command} hint={words.commandHint} required {...bind('command')} />
          <TextField label={words.args} hint={words.argsHint} rows={3} {...bind('args')} />
          <TextField label={words.env} hint={words.headersHint} placeholder={words.envExample} rows={2} {...bind('env')} />
        </>
      ) : (
        <>
          <TextField label={words.url} hint={words.urlHint} required {...bind('url')} />
          <TextField label={words.headers} hint={words.headersHint} placeholder={words.headersExample} rows={2} {...bind('headers')} />
        </>
      )}
      <TextField label={words.timeout} type="number" min={1} max={3600} required {...bind('timeout')} />
      {(may('confirmation') || form.trust) && <Check label={words.trust} hint={words.trustHint} {...bind('trust')} />}
    </FormDialog>
  );
}
