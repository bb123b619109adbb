import { api, type Schema } from '../../api/client';
import { queries } from '../../api/queries';
import { ApiError } from '../../api/request';
import { fetchRun, refreshRun, type Job, type Run } from '../../api/runs';
import { asObject, asText, at, entriesOf, objectOf, withKey, type JsonObject } from '../../json';
import { can, typeOf } from '../../model/catalog';
import { findNode, type DocNode } from '../../model/document';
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

/** A loop gives another output each round, so no one output can stand for it. */
export const mayPin = ({ catalog }: Pick<EditorState, 'catalog'>, node: DocNode): boolean => !['iterates_collection', 'is_note'].some((capability) => can(typeOf(catalog, node), capability));

/** `undefined` unpins. */
export function pin(editor: Editor, id: string, outputs: JsonObject | undefined): void {
  const others = [...editor.state.pins].filter(([other]) => other !== id);
  editor.set({ pins: new Map(outputs ? [...others, [id, outputs]] : others) });
  void keep(editor.doc.id, 'pin', id, outputs);
}

export function togglePin(editor: Editor, id: string): void {
  const { pins, outputs } = editor.state;
  if (pins.has(id) || outputs.has(id)) pin(editor, id, pins.has(id) ? undefined : outputs.get(id));
  else toast(t.editor.data.nothingToPin, 'warning');
}

/** A new node may get a deleted one's id, and must not get its data. */
export function forgetData(editor: Editor, ids: string[]): void {
  for (const id of ids.filter((id) => editor.state.pins.has(id))) pin(editor, id, undefined);
  editor.set({ outputs: new Map([...editor.state.outputs].filter(([id]) => !ids.includes(id))) });
}

const sampledJobs = 200;

/** For each port, the newest value that is not null, as a loop's last item is. Of a long run it reads both ends, and a job of each node between them. */
async function outputsOf(run: Run): Promise<Map<string, JsonObject>> {
  const jobsOf = async (query: { from: number; limit: number; node?: string }): Promise<Job[]> =>
    (await api.get('/runs/{id}/jobs', { path: { id: run.id }, query: { ...query, no_inputs: true } })).items;
  const starts = run.jobs > sampledJobs ? [0, Math.max(sampledJobs, run.jobs - sampledJobs)] : [0];
  const ends = (await Promise.all(starts.map((from) => jobsOf({ from, limit: sampledJobs })))).flat();
  const missed = run.nodes.filter(({ node_id, completed }) => completed > 0 && !ends.some((job) => job.node_id === node_id));
  const between = (await Promise.all(missed.map(({ node_id }) => jobsOf({ from: sampledJobs, limit: 1, node: node_id })))).flat();
  const outputs = new Map<string, JsonObject>();
  for (const job of [...ends, ...between]) {
    const known = outputs.get(job.node_id);
    if (job.outputs) outputs.set(job.node_id, objectOf([...entriesOf(known), ...entriesOf(job.outputs).map(([port, value]) => [port, value ?? at(known, port) ?? null] as const)]));
  }
  return outputs;
}

/** Adds a run's outputs to those that previews and "run only this node" read. */
export async function learnFrom(editor: Editor, run: Run): Promise<void> {
  const outputs = await queries.fetchQuery({ queryKey: ['outputs', run.id, run.status, run.jobs], queryFn: () => outputsOf(run), staleTime: Infinity, gcTime: 0 });
  if (editor.state.runId === run.id) editor.set({ outputs: new Map([...editor.state.outputs, ...outputs]) });
}
