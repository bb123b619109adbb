import { readDoc, type Doc } from '../model/document';
import { api, type Schema } from './client';
import { withoutTokens } from './inboundTokens';

/** A workflow's draft, and how it stands to what is published. */
export interface Draft {
  doc: Doc;
  revision: number;
  /** The version that runs, or 0. */
  published: number;
  /** Whether the draft differs from that. */
  isAhead: boolean;
}

export type Format = Schema<'ConvertRequest'>['to'];

async function draftOf({ document, revision, published_version = 0, has_draft }: Schema<'Workflow'>): Promise<Draft> {
  return { doc: await withoutTokens(readDoc(document)), revision, published: published_version, isAhead: has_draft };
}

export const fetchDraft = (id: string): Promise<Draft> => api.get('/workflows/{id}', { path: { id } }).then(draftOf);

export const createDraft = (doc: Doc): Promise<Draft> => api.post('/workflows', { body: { document: doc } }).then(draftOf);

export const saveDraft = (doc: Doc, revision: number): Promise<Draft> => api.put('/workflows/{id}/draft', { path: { id: doc.id }, body: { document: doc, revision } }).then(draftOf);

export const publishDraft = (id: string, revision: number, note: string): Promise<Draft> => api.post('/workflows/{id}/publish', { path: { id }, body: { revision, note } }).then(draftOf);

export const fetchVersion = async (id: string, number: number): Promise<Doc> => withoutTokens(readDoc((await api.get('/workflows/{id}/versions/{number}', { path: { id, number } })).document));

/** Reads a file in any format. */
export async function readWorkflow(text: string, name?: string): Promise<{ doc: Doc; problems: Schema<'Problem'>[] }> {
  const { document, problems } = await api.post('/convert', { body: { text, name, to: 'flowdrop' } });
  return { doc: readDoc(document), problems };
}
