// How large a node is and where its ports are. Nothing is measured, so layout needs no browser.
import { asText, at, stringify } from '../json';
import { can, typeOf, type Catalog } from './catalog';
import { bindingOf, configOf, endOf, interfaceOf, sides, type Doc, type DocNode, type Side } from './document';
import { portNamed, portsOf, settingOf, unknownPort, type Port } from './ports';

/** The style sheet has the same measures. */
export const measures = { width: 220, header: 50, row: 22, padding: 5, noteWidth: 260, noteLine: 19, noteColumns: 36 };

export interface PlacedPort extends Port {
  /** From the node's top. */
  y: number;
  wired: boolean;
  /** The name that the workflow's interface gives it. */
  publicName?: string;
}

export interface Shape {
  width: number;
  height: number;
  inputs: PlacedPort[];
  outputs: PlacedPort[];
  /** Set on a note. */
  text?: string;
}

/** FlowDrop's own switch for drawing only the ports in use. */
export const compactPath = ['data', 'extensions', 'ui', 'hideUnconnectedHandles'];
export const isCompact = (node: DocNode): boolean => at(node, ...compactPath) === true;

type Use = Record<Side, { wired: Set<string>; named: Map<string, string> }>;

const noUse = (): Use => ({ inputs: { wired: new Set(), named: new Map() }, outputs: { wired: new Set(), named: new Map() } });

export function shapesOf(catalog: Catalog, doc: Doc): Map<string, Shape> {
  const uses = new Map(doc.nodes.map((node) => [node.id, noUse()]));
  for (const side of sides) {
    for (const { node, port } of doc.edges.map((edge) => endOf(edge, side))) uses.get(node)?.[side].wired.add(port);
    for (const entry of interfaceOf(doc, side)) uses.get(bindingOf(entry).node)?.[side].named.set(bindingOf(entry).port, asText(entry.id));
  }
  return new Map(doc.nodes.map((node) => [node.id, knownShapeOf(catalog, node, uses.get(node.id) ?? noUse())]));
}

const known = new WeakMap<DocNode, { catalog: Catalog; usage: string; shape: Shape }>();

/** A node that an edit has not touched keeps its shape, so a keystroke works out only one (H30). */
function knownShapeOf(catalog: Catalog, node: DocNode, use: Use): Shape {
  const usage = stringify(sides.map((side) => [[...use[side].wired], [...use[side].named]]));
  const last = known.get(node);
  if (last?.catalog === catalog && last.usage === usage) return last.shape;
  const shape = shapeOf(catalog, node, use);
  known.set(node, { catalog, usage, shape });
  return shape;
}

export function shapeOf(catalog: Catalog, node: DocNode, use = noUse()): Shape {
  const isNote = can(typeOf(catalog, node), 'is_note');
  const place = (side: Side): PlacedPort[] => {
    const known = portsOf(catalog, node, side);
    const wired = [...use[side].wired].map((id) => portNamed(known, id) ?? unknownPort(id));
    let rows = 0;
    return [...new Set([...known, ...wired])]
      .map((port) => ({ ...port, wired: wired.includes(port), publicName: use[side].named.get(port.id) }))
      .filter((port) => port.wired || port.publicName !== undefined || (port.exposed && !isNote && (!isCompact(node) || port.id === 'trigger' || port.origin === 'branch')))
      .map((port) => ({ ...port, y: port.id === 'trigger' ? measures.header / 2 : measures.header + measures.padding + measures.row * (rows++ + 0.5) }));
  };
  const [inputs, outputs] = [place('inputs'), place('outputs')];
  const lowest = Math.max(0, ...[...inputs, ...outputs].map((port) => port.y));
  const height = lowest > measures.header ? lowest + measures.row / 2 + measures.padding : measures.header;
  if (!isNote) return { width: measures.width, height, inputs, outputs };

  const text = asText(settingOf(catalog, node, 'content') ?? configOf(node).instanceDescription);
  const lines = text.split('\n').reduce((sum, line) => sum + (Math.ceil(line.length / measures.noteColumns) || 0.5), 0);
  return { width: measures.noteWidth, height: measures.header + Math.min(30, Math.max(1, lines)) * measures.noteLine + 8, inputs, outputs, text };
}
