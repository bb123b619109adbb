import { api, type Schema } from '../../api/client';
import { queries } from '../../api/queries';
import { ApiError } from '../../api/request';
import { fetchRun, refreshRun, type Run } from '../../api/runs';
import { asObject, asText, withKey, type JsonObject } from '../../json';
import { findNode } from '../../model/document';
import { hasLaunchForm, nodesThatCan, type Given } from '../../model/launch';
import { alone, upTo, whole, type Trial } from '../../model/partial';
import { toast, toastError } from '../../ui';
import { t } from '../../wording';
import { keep, kept } from '../state/local';
import { samplesOf, type Editor, type EditorState } from '../state/store';

type LastTest = Pick<EditorState, 'runId' | 'lastInputs' | 'standIns'>;
type Testing = LastTest & Pick<EditorState, 'pins' | 'panel' | 'chatId'>;

/** How a test differs from a plain one. */
export type Manner = Pick<Schema<'Launch'>, 'step' | 'stand_ins'>;

/** Brings back the pins, the last chat and the last test. A given run takes that test's place. */
export async function openTesting(workflow: string, runId: string | null): Promise<Testing> {
  const [stored, tests] = await Promise.all([kept(workflow, 'pin'), kept(workflow, 'test')]);
  const pins = new Map([...stored].map(([node, outputs]) => [node, asObject(outputs)]));
  const chatId = asText(tests.get('chat')) || undefined;
  const run = runId === null ? undefined : await fetchRun(runId).catch(toastError);
  if (run?.workflow_id === workflow) return { pins, chatId, runId: run.id, panel: 'test', lastInputs: { inputs: run.inputs ?? {}, message: run.message, event: run.event } };
  if (run) toast(t.editor.test.otherWorkflow, 'warning');
  return { pins, chatId, ...(tests.get('last') as LastTest | undefined) };
}

/** Changes what is known of the last test, also for the next visit. */
export function rememberTest(editor: Editor, change: LastTest): void {
  editor.set(change);
  const { runId, lastInputs, standIns } = editor.state;
  void keep(editor.doc.id, 'test', 'last', { runId, lastInputs, standIns });
}

/** Starts a run, or throws the refusal. An invalid draft opens the list of problems instead. */
async function launch(editor: Editor, { doc, inputs }: Trial, given: Given, manner?: Manner): Promise<void> {
  const triggers = nodesThatCan(editor.catalog, doc, 'is_trigger');
  const body = {
    ...manner,
    inputs,
    draft: true,
    // A published version's record of which inputs are required is no rule for its draft.
    document: withKey(doc, 'parameter_schema', undefined),
    pinned: Object.fromEntries([...editor.state.pins].filter(([id]) => findNode(doc, id))),
    message: nodesThatCan(editor.catalog, doc, 'takes_chat_message').length > 0 ? given.message : undefined,
    event: triggers.length > 0 ? given.event : undefined,
    trigger: triggers.find(({ id }) => id === given.trigger)?.id,
  };
  try {
    const run = await api.post('/workflows/{id}/runs', { path: { id: doc.id }, body });
    rememberTest(editor, { runId: run.id, lastInputs: given, standIns: manner?.stand_ins });
    editor.set({ panel: 'test' });
  } catch (error) {
    if (!(error instanceof ApiError && error.problems.length > 0)) throw error;
    editor.set({ panel: 'problems', lastInputs: given, standIns: manner?.stand_ins });
    toast(t.editor.test.blocked(error.problems.find(({ severity }) => severity === 'error')?.message ?? ''), 'warning');
  }
}

export function trialOf({ catalog, doc }: Editor, last: string | undefined, inputs: JsonObject): Trial {
  return last === undefined ? whole(doc, inputs) : upTo(catalog, doc, last, inputs);
}

export const runTest = (editor: Editor, given: Given, last?: string, manner?: Manner): Promise<void> => launch(editor, trialOf(editor, last, given.inputs), given, manner);

/** Tests with the last inputs. It shows their form if asked to, or if they will not do. */
export async function startTest(editor: Editor, { asks, upTo, manner }: { asks?: boolean; upTo?: string; manner?: Manner } = {}): Promise<void> {
  const { lastInputs } = editor.state;
  const ask = (): void => editor.open({ kind: 'test', upTo, manner });
  if ((asks || !lastInputs) && hasLaunchForm(editor.catalog, trialOf(editor, upTo, {}).doc)) return ask();
  await runTest(editor, lastInputs ?? { inputs: {} }, upTo, manner).catch((error: unknown) => (error instanceof ApiError && error.code === 'INVALID_INPUTS' ? ask() : toastError(error)));
}

/** It does nothing unless the test that is shown has paused between two steps. */
export async function nextStep({ state: { runId: id } }: Editor): Promise<void> {
  if (id === undefined || !queries.getQueryData<Run>(['run', id])?.next_node) return;
  await api.post('/runs/{id}/step', { path: { id }, body: {} }).catch(toastError);
  await refreshRun(id);
}

export async function runAlone(editor: Editor, id: string): Promise<void> {
  const { catalog, doc, state } = editor;
  const trial = alone(catalog, doc, id, samplesOf(state));
  editor.show(id, 'data');
  if (trial && (state.lastInputs || !hasLaunchForm(catalog, trial.doc, trial.inputs))) return launch(editor, trial, state.lastInputs ?? { inputs: {} }).catch(toastError);
  if (!trial) toast(t.editor.data.ranUpTo, 'accent');
  return startTest(editor, { upTo: id });
}
