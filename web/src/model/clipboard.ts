import { at } from '../json';
import type { Catalog } from './catalog';
import { edgeBetween } from './connect';
import { configOf, endOf, freeName, titleOf, typeIdOf, withMember, type Doc, type DocEdge, type DocNode, type Point } from './document';
import { freeLabel } from './edits';
import { around, boxesOf, freeSpot, snap } from './layout';
import { keepTags } from './references';

/** Some nodes and the edges among them, as a workflow of their own. */
export function excerpt(doc: Doc, ids: ReadonlySet<string>): Doc {
  const nodes = doc.nodes.filter(({ id }) => ids.has(id));
  return { id: doc.id, name: doc.name, nodes, edges: doc.edges.filter((edge) => ids.has(edge.source) && ids.has(edge.target)) };
}

/** Adds another document's nodes at the first free place at or below a point. Ids and names in use are replaced, and tags follow. */
export function paste(catalog: Catalog, doc: Doc, pasted: Doc, point: Point): { doc: Doc; ids: string[] } {
  const boxes = [...boxesOf(catalog, pasted).values()];
  if (boxes.length === 0) return { doc, ids: [] };
  const { x: left, y: top, ...size } = around(boxes);
  const corner = freeSpot({ ...snap(point), ...size }, [...boxesOf(catalog, doc).values()]);

  const ids = new Map<string, string>();
  const nodes = [...doc.nodes];
  for (const node of pasted.nodes) {
    const taken = nodes.map(({ id }) => id);
    const id = taken.includes(node.id) ? freeName((n) => `${typeIdOf(node) || 'node'}.${n}`, taken) : node.id;
    let copy: DocNode = { ...node, id, position: { x: node.position.x - left + corner.x, y: node.position.y - top + corner.y } };
    copy = withMember(copy, configOf(node).instanceTitle ? ['data', 'config', 'instanceTitle'] : ['data', 'label'], freeLabel(titleOf(node), nodes));
    if (at(node, 'data', 'nodeId') !== undefined) copy = withMember(copy, ['data', 'nodeId'], id);
    ids.set(node.id, id);
    nodes.push(copy);
  }

  const edges: DocEdge[] = [...doc.edges];
  for (const edge of pasted.edges) {
    const [source, target] = [ids.get(edge.source), ids.get(edge.target)];
    if (source && target) edges.push({ ...edge, ...edgeBetween({ ...endOf(edge, 'outputs'), node: source }, { ...endOf(edge, 'inputs'), node: target }, edges) });
  }
  return { doc: keepTags(catalog, pasted, { ...doc, nodes, edges }, ids), ids: [...ids.values()] };
}
