import { navigate } from 'wouter/use-browser-location';
import { ApiError } from '../../api/request';
import { createDraft } from '../../api/workflows';
import { base } from '../../app/base';
import { links } from '../../app/links';
import type { Doc } from '../../model/document';

/** An id that reads well in an address. A name with no Latin letter or digit gives none, and the server makes one. */
export function idFrom(name: string): string {
  const words = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join('_').slice(0, 48);
}

const mostTries = 20;

/** Opens a new draft in the editor, and gives its id. It replaces nothing: an id that is taken gets a number. */
export async function createAndOpen(doc: Doc, attempt = 1): Promise<string> {
  const id = attempt === 1 ? doc.id : attempt < mostTries ? `${doc.id}_${attempt}` : '';
  try {
    const created = await createDraft({ ...doc, id });
    navigate(base + links.editor(created.doc.id));
    return created.doc.id;
  } catch (error) {
    if (id && error instanceof ApiError && error.status === 409) return createAndOpen(doc, attempt + 1);
    throw error;
  }
}
