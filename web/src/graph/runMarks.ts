import type { Run } from '../api/runs';
import type { Marks, NodeMark } from './elements';

/** Where each node of a run stands, for `GraphView` and the canvas. */
export function marksOfRun(run: Pick<Run, 'nodes'>): Marks & { nodes: Map<string, NodeMark> } {
  const reached = run.nodes.filter(({ status }) => status !== 'idle');
  return { nodes: new Map(reached.map(({ node_id, status, completed, failed, stood_in }) => [node_id, { status, jobs: completed + failed, stoodIn: stood_in }])) };
}
