import { api } from '../../api/client';
import { unlistedPorts } from '../../api/ports';
import { same } from '../../json';
import type { Catalog } from '../../model/catalog';
import type { Doc } from '../../model/document';
import { placeProblem } from '../../model/problems';
import type { Editor, EditorState } from './store';

const checkAfter = 300;

/** Asks the server for a document's problems, remedies and gates, and for the ports that only a processor knows. */
export async function verdictOn(catalog: Catalog, doc: Doc, signal?: AbortSignal): Promise<Pick<EditorState, 'catalog' | 'problems' | 'gates'>> {
  const { problems, gates, ports } = await api.post('/diagnose', { body: { document: doc }, signal });
  const unlisted = unlistedPorts(catalog, doc, ports);
  return { gates, problems: problems.map((problem) => placeProblem(doc, problem)), catalog: same([...unlisted], [...catalog.unlisted]) ? catalog : { ...catalog, unlisted } };
}

export async function check(editor: Editor, signal?: AbortSignal): Promise<void> {
  const { catalog, doc } = editor;
  const verdict = await verdictOn(catalog, doc, signal);
  if (editor.doc !== doc) return; // That edit has a check of its own.
  editor.set({ ...verdict, problems: same(verdict.problems, editor.state.problems) ? editor.state.problems : verdict.problems });
}

/** Checks soon after each edit. A failed check is made good by the next save, which reports a lost connection. */
export function keepChecking(editor: Editor): () => void {
  let timer: number | undefined;
  let failed = false;
  let request = new AbortController();
  const stop = (): void => {
    clearTimeout(timer);
    request.abort();
  };
  const schedule = (delay: number): void => {
    stop();
    const { signal } = (request = new AbortController());
    failed = false;
    timer = window.setTimeout(() => void check(editor, signal).catch(() => (failed ||= !signal.aborted)), delay);
  };
  const unsubscribe = editor.store.subscribe(({ history, saved }, before) => {
    if (history.doc !== before.history.doc) schedule(history.doc.nodes.length === before.history.doc.nodes.length ? checkAfter : 0);
    else if (saved !== before.saved && failed) schedule(0);
  });
  return () => {
    unsubscribe();
    stop();
  };
}
