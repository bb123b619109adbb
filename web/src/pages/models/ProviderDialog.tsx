import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { t } from '../../wording';
import { Check, FormDialog, refuseTaken, SelectField, TextField, useForm, type Closable } from '../parts';

type Provider = Schema<'Provider'>;
type Preset = Record<'name' | 'kind' | 'address', string>;

const words = t.models.providers;

const openAI: Preset = { name: 'openai', kind: 'openai', address: '' };
const presets = new Map<string, Preset>([
  ['openai', openAI],
  ['anthropic', { name: 'anthropic', kind: 'anthropic', address: '' }],
  ['ollama', { name: 'ollama', kind: 'openai', address: 'http://localhost:11434/v1' }],
  ['other', { name: '', kind: 'openai', address: '' }],
]);

/** Without a provider, it makes a new one. */
export function ProviderDialog({ provider, onClose }: Closable & { provider?: Provider }): ReactNode {
  const start: Preset = provider ? { name: provider.name, kind: provider.kind, address: provider.base_url } : openAI;
  const [{ service, name, kind, address, key, dropsKey }, bind] = useForm({ ...start, service: 'openai', key: '', dropsKey: false });
  const hasStoredKey = provider?.stored && provider.has_key;
  const isCustom = provider !== undefined || service === 'other';
  const pick = (id: string): void => {
    bind('service').onChange(id);
    for (const field of ['name', 'kind', 'address'] as const) bind(field).onChange((presets.get(id) ?? openAI)[field]);
  };
  const submit = async (): Promise<Provider> => {
    if (!provider) refuseTaken(name.trim(), (await api.get('/providers')).items.map((other) => other.name));
    const api_key = dropsKey ? '' : key || undefined;
    return api.put('/providers/{name}', { path: { name: name.trim() }, body: { kind: kind as Provider['kind'], base_url: address, api_key } });
  };
  return (
    <FormDialog title={provider ? t.admin.editNamed(name) : words.new} description={provider?.stored === false ? words.overrideHint : undefined} action={provider ? t.actions.save : t.actions.create} {...{ submit, onClose }}>
      {!provider && <SelectField label={words.service} options={Object.entries(words.services)} value={service} onChange={pick} />}
      {!provider && <TextField label={t.admin.name} hint={words.nameHint} required {...bind('name')} />}
      {isCustom && <SelectField label={words.kind} options={Object.entries(words.kinds)} {...bind('kind')} />}
      <TextField label={words.address} hint={words.addressHint} required={service === 'other'} {...bind('address')} />
      <TextField label={words.key} hint={hasStoredKey ? words.keepKey : words.keyHint} type="password" autoComplete="new-password" disabled={dropsKey} {...bind('key')} />
      {hasStoredKey && <Check label={words.dropKey} {...bind('dropsKey')} />}
    </FormDialog>
  );
}
