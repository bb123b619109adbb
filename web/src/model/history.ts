import type { Doc } from './document';

const depth = 200;

export interface History {
  past: Doc[];
  doc: Doc;
  future: Doc[];
  /** Names the field whose typing made the newest step. */
  field?: string;
}

export const historyOf = (doc: Doc): History => ({ past: [], doc, future: [] });

/**
 * Makes an edit. Typing on in one field is one step, and is made anew on the document from before
 * it, so that a name can pass through emptiness, or through another's, and keep its references.
 */
export function apply(history: History, edit: (doc: Doc) => Doc, field?: string): History {
  const before = history.past.at(-1);
  if (field !== undefined && field === history.field && before) return { ...history, doc: edit(before) };
  const doc = edit(history.doc);
  return doc === history.doc ? history : { past: [...history.past.slice(1 - depth), history.doc], doc, future: [], field };
}

export function undo(history: History): History {
  const doc = history.past.at(-1);
  return doc ? { past: history.past.slice(0, -1), doc, future: [history.doc, ...history.future] } : history;
}

export function redo(history: History): History {
  const [doc, ...future] = history.future;
  return doc ? { past: [...history.past, history.doc], doc, future } : history;
}
