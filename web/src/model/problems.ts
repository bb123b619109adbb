import type { Doc, Side } from './document';

export interface Remedy {
  id: string;
  label: string;
  destructive: boolean;
  params: { name: string; default?: string; options?: string[] }[];
}

export interface Problem {
  /** Only the doctor's have an id and remedies. */
  id?: string;
  remedies?: Remedy[];
  code: string;
  severity: string;
  message: string;
  hint?: string;
  locator: string;
}

/** A problem, with the part of the document that its locator names. */
export interface PlacedProblem extends Problem {
  node?: string;
  setting?: string;
  edge?: string;
  entry?: { side: Side; index: number };
}

export const isError = (problem: Problem): boolean => problem.severity === 'error';

/** `doc` must be the document that was checked, since edges are named by position. */
export function placeProblem(doc: Doc, problem: Problem): PlacedProblem {
  const { locator } = problem;
  const [, kind, index] = /^(edge|schema\.input|schema\.output)\.(\d+)$/.exec(locator) ?? [];
  if (kind === 'edge') return { ...problem, edge: doc.edges[Number(index)]?.id };
  if (kind) return { ...problem, entry: { side: kind === 'schema.input' ? 'inputs' : 'outputs', index: Number(index) } };
  // An id may hold dots, so the longest that fits is meant.
  const [node] = doc.nodes
    .map(({ id }) => id)
    .filter((id) => locator === `node.${id}` || `${locator}.`.startsWith(`node.${id}.config.`))
    .sort((a, b) => b.length - a.length);
  if (node === undefined) return problem;
  // It is shown on its node, or after the node's name, so it need not start with the id.
  const lead = `Node "${node}": `;
  const message = problem.message.startsWith(lead) ? problem.message.slice(lead.length).replace(/^./, (first) => first.toUpperCase()) : problem.message;
  return { ...problem, message, node, setting: locator.slice(`node.${node}.config.`.length) || undefined };
}
