import { ApiError } from '../../api/request';
import { fetchDraft, publishDraft, saveDraft, type Draft } from '../../api/workflows';
import { asNumber, asObject, same } from '../../json';
import { compare, isAlike } from '../../model/compare';
import { readDoc, type Doc } from '../../model/document';
import { apply, historyOf } from '../../model/history';
import { keep, kept } from './local';
import type { Editor, EditorState } from './store';

const saveAfter = 600;
const retryAfter = 3000;

export const isUnsaved = ({ history, saved }: EditorState): boolean => history.doc !== saved.doc;

const turns = new WeakMap<Editor, Promise<unknown>>();

/** Each write names the revision that the one before gave, so they take turns. */
function inTurn<T>(editor: Editor, write: () => Promise<T>): Promise<T> {
  const turn = (turns.get(editor) ?? Promise.resolve()).then(write, write);
  turns.set(editor, turn);
  return turn;
}

/** Saves the draft. It gives whether the server now has it. */
export const save = (editor: Editor): Promise<boolean> => inTurn(editor, () => saveOnce(editor));

/** The saves that were sent since the last answer. The server may have taken one. */
const unanswered = new WeakMap<Editor, Doc[]>();

async function saveOnce(editor: Editor): Promise<boolean> {
  const { doc, state } = editor;
  if (state.theirs) return false;
  const doubtful = unanswered.get(editor) ?? [];
  try {
    const saved = isUnsaved(state) ? { ...(await saveDraft(doc, state.saved.revision)), doc } : state.saved;
    unanswered.delete(editor);
    editor.set({ saved, saveError: undefined });
    return true;
  } catch (error) {
    if (!isStale(error)) {
      unanswered.set(editor, [...new Set([...doubtful, doc])]);
      editor.set({ saveError: error as Error });
      return false;
    }
  }
  const theirs = await fetchDraft(doc.id).catch((error: Error) => editor.set({ saveError: error }));
  if (!theirs) return false;
  unanswered.delete(editor);
  const own = theirs.revision === state.saved.revision + 1 && doubtful.find((sent) => isSameDrawing(sent, theirs.doc));
  editor.set({ saveError: undefined, ...(own ? { saved: { ...theirs, doc: own } } : { theirs }) });
  return saveOnce(editor);
}

const isStale = (error: unknown): boolean => error instanceof ApiError && error.code === 'STALE_REVISION';

const isSameDrawing = (a: Doc, b: Doc): boolean => isAlike(compare(a, b)) && same(a.nodes.map((node) => node.position), b.nodes.map((node) => node.position));

/** Saves and publishes exactly what is on the screen. It gives false if somebody else has changed the draft. */
export function publish(editor: Editor, note: string): Promise<boolean> {
  return inTurn(editor, async () => {
    if (!(await saveOnce(editor)) && editor.state.saveError) throw editor.state.saveError;
    const { saved, theirs } = editor.state;
    if (theirs) return false;
    try {
      editor.set({ saved: { ...(await publishDraft(saved.doc.id, saved.revision, note)), doc: saved.doc } });
      return true;
    } catch (error) {
      if (!isStale(error)) throw error;
      editor.set({ theirs: await fetchDraft(saved.doc.id) });
      return false;
    }
  });
}

/** Saves soon after each edit, and until then keeps the edit in the browser (H29). It gives the function that stops it. */
export function autosave(editor: Editor, name: string): () => void {
  let timer: number | undefined;
  const backUp = (): void => {
    const { history, saved } = editor.state;
    void keep(history.doc.id, 'unsaved', name, isUnsaved(editor.state) ? { doc: history.doc, base: saved.doc, revision: saved.revision } : undefined);
  };
  const schedule = (delay: number): void => {
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      backUp();
      void save(editor);
    }, delay);
  };
  const unsubscribe = editor.store.subscribe((state, before) => {
    if (state.saved !== before.saved) backUp();
    if (state.history.doc !== before.history.doc || state.theirs !== before.theirs) schedule(saveAfter);
    else if (state.saveError && state.saveError !== before.saveError) schedule(retryAfter);
  });
  const onLeave = (event: BeforeUnloadEvent): void => {
    if (!isUnsaved(editor.state)) return;
    backUp();
    void save(editor);
    event.preventDefault();
  };
  addEventListener('beforeunload', onLeave);
  schedule(0);

  return () => {
    unsubscribe();
    removeEventListener('beforeunload', onLeave);
    clearTimeout(timer);
    backUp();
    leaving = save(editor).then((isSaved) => void (isSaved && backUp()));
  };
}

/** The last save of an editor that has been closed. */
let leaving = Promise.resolve();

export interface Opening {
  /** The name under which this editor keeps its unsaved edits. */
  name: string;
  state: Pick<EditorState, 'saved' | 'history' | 'theirs'>;
}

/** Loads a draft, with the edits that an earlier visit could not save. */
export async function openDraft(id: string): Promise<Opening> {
  await leaving;
  const [draft, backups] = await Promise.all([fetchDraft(id), kept(id, 'unsaved')]);
  const [name, backup] = [...backups].at(-1) ?? [`${Date.now()}.${Math.random()}`];
  if (backup === undefined) return { name, state: { saved: draft, history: historyOf(draft.doc) } };

  const { doc, base, revision } = asObject(backup);
  const isCurrent = revision === draft.revision;
  const saved: Draft = isCurrent ? draft : { ...draft, doc: readDoc(base), revision: asNumber(revision) ?? 0 };
  if (isSameDrawing(readDoc(doc), draft.doc) && !isCurrent) {
    await keep(id, 'unsaved', name, undefined);
    return openDraft(id);
  }
  return { name, state: { saved, history: apply(historyOf(saved.doc), () => readDoc(doc)), theirs: isCurrent ? undefined : draft } };
}
