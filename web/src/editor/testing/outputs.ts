import { api } from '../../api/client';
import { queries } from '../../api/queries';
import type { Job, Run } from '../../api/runs';
import { at, entriesOf, objectOf, type JsonObject } from '../../json';
import type { Editor } from '../state/store';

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
