// For tests: the real catalogue, and a brief way to build documents on it.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { entriesOf, parse, withPath, type JsonObject } from '../json';
import { catalogOf, type NodeType } from './catalog';
import { connect } from './connect';
import { endOf, readDoc, type Doc, type DocNode, type End } from './document';
import { newNode } from './edits';

const listing = execFileSync('go', ['run', './cmd/weir', 'nodes', '--json'], { cwd: join(import.meta.dirname, '../../..'), encoding: 'utf8', maxBuffer: 1 << 26 });
const lanes = ['trigger', 'mixed', 'string', 'number', 'boolean', 'array', 'json', 'error'];

export const catalog = catalogOf(parse(listing) as unknown as NodeType[], [], {
  dataTypes: [...lanes, 'tool'].map((id) => ({ id, name: id, color: '' })),
  compatibilityRules: lanes.flatMap((id) => [{ from: id, to: 'trigger' }, { from: id, to: 'mixed' }, { from: 'mixed', to: id }]),
});

export function typeNamed(id: string): NodeType {
  const type = catalog.types.get(id);
  if (!type) throw new Error(`There is no node type ${id}.`);
  return type;
}

export const end = (reference: string): End => ({ node: reference.slice(0, reference.lastIndexOf('.')), port: reference.slice(reference.lastIndexOf('.') + 1) });

/** Nodes are by id, and each is labelled with its id in capitals. An edge is written "a.out -> b.in". */
export function build(nodes: Record<string, [type: string, config?: JsonObject]>, ...edges: string[]): Doc {
  const empty = readDoc({ id: 'test', name: 'Test' });
  const made = Object.entries(nodes).map(([id, [type, config]], i) => {
    const node = withPath({ ...newNode(empty, typeNamed(type), { x: 300 * i, y: 0 }), id }, ['data', 'label'], id.toUpperCase());
    return entriesOf(config).reduce((next, [name, value]) => withPath(next, ['data', 'config', name], value), node) as DocNode;
  });
  return edges.reduce<Doc>((doc, edge) => connect(catalog, doc, ...(edge.split(' -> ').map(end) as [End, End])), { ...empty, nodes: made });
}

export const arrows = (doc: Doc): string[] => doc.edges.map((edge) => `${edge.source}.${endOf(edge, 'outputs').port} -> ${edge.target}.${endOf(edge, 'inputs').port}`);
