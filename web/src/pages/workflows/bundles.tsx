import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { ApiError } from '../../api/request';
import type { Source } from '../../form/TextOrFile';
import type { Problem } from '../../model/problems';
import { download, Notice, toast, toastWarnings } from '../../ui';
import { t } from '../../wording';
import { FormDialog, type Closable } from '../parts';

const words = t.bundles;

export function saveExport({ name = '', text, notes = [] }: Schema<'ExportedFile'>): void {
  download(name, text);
  toastWarnings(notes);
}

export async function exportBundle(id: string): Promise<void> {
  saveExport(await api.get('/workflows/{id}/bundle', { path: { id } }));
}

/** It also knows one that has been cut short. */
export const isBundle = ({ name, text }: Source): boolean => /^\s*\{\s*"format"\s*:\s*"flowdrop\.bundle/.test(text) || !!name?.endsWith('.bundle.json');

export async function importBundle({ text }: Source, isConfirmed = false): Promise<void> {
  const { id, items } = await api.post('/bundles', { body: { text, confirm_untrusted: isConfirmed } });
  toast(words.imported(id));
  toastWarnings(items.flatMap(({ problems, missing = [] }) => [...missing.map(({ kind, name }) => words.missing(kind, name)), ...problems.map(({ message }) => message)]));
}

/** Gives the cause of a refusal that a confirmation would lift. */
export function trustQuestionOf(error: unknown): Problem | undefined {
  return error instanceof ApiError && error.code === 'BUNDLE_UNTRUSTED' ? error.problems[0] : undefined;
}

export function TrustQuestion({ source, cause, onClose }: Closable & { source: Source; cause: string }): ReactNode {
  return (
    <FormDialog size="medium" title={words.trust.title} description={words.trust.consequence} action={words.trust.action} submit={() => importBundle(source, true)} onClose={onClose}>
      <Notice tone="warning">{cause}</Notice>
    </FormDialog>
  );
}
