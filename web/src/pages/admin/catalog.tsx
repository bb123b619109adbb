// What the pages of node types and categories share.
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { TextOrFile, type Source } from '../../form/TextOrFile';
import { Badge, download, toast, type MenuItem } from '../../ui';
import { t } from '../../wording';
import { act, actIfConfirmed, askToDelete, deleteItem, FormDialog, type Closable } from '../parts';

type Stored = Schema<'StoredCategory'> | Schema<'StoredNodeType'>;

const words = t.admin.catalog;

export const useCategories = (): UseQueryResult<Schema<'ListOfCategory'>> => useQuery({ queryKey: ['catalog', 'categories'], queryFn: () => api.get('/catalog/categories') });

export function Standing({ origin, definition }: Stored): ReactNode {
  return (
    <>
      <Badge tone={origin === 'built_in' ? 'neutral' : 'accent'}>{t.admin.origins[origin]}</Badge> {!definition.enabled && <Badge tone="warning">{t.admin.disabled}</Badge>}
    </>
  );
}

export function catalogItems(kind: 'node-types' | 'categories', { id, origin, definition: { label } }: Stored, mayChange: boolean): (MenuItem | false)[] {
  const path = { id };
  const save = async (): Promise<void> => {
    const { name, text } = await api.get(`/catalog/${kind}/{id}/export`, { path });
    download(name ?? `${id}.yml`, text);
  };
  const reset = (): void => actIfConfirmed({ title: words.resetNamed(label), description: words.resetHint, action: words.reset, danger: true }, () => api.post(`/catalog/${kind}/{id}/reset`, { path }));
  return [
    { label: t.actions.export, icon: 'mdi:tray-arrow-down', run: () => act(save) },
    mayChange && origin === 'changed' && { label: words.reset, icon: 'mdi:restore', run: reset },
    mayChange && origin === 'custom' && deleteItem(() => askToDelete(label, words.deleteHint, () => api.delete(`/catalog/${kind}/{id}`, { path }))),
  ];
}

export function ImportDialog({ onClose }: Closable): ReactNode {
  const [source, setSource] = useState<Source>({ text: '' });
  const submit = async (): Promise<void> => {
    for (const { outcome, error, reason, id = '' } of (await api.post('/import', { body: { files: [source] } })).items) {
      if (outcome !== 'imported' && outcome !== 'unchanged') throw new Error(error ?? reason);
      toast(words.outcomes[outcome](id));
    }
  };
  return (
    <FormDialog size="wide" title={words.importTitle} description={words.importHint} action={t.actions.import} disabled={!source.text.trim()} {...{ submit, onClose }}>
      <TextOrFile label={words.file} accept=".yaml,.yml" source={source} onChange={setSource} />
    </FormDialog>
  );
}
