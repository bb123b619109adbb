// Turns a document into what the canvas draws.
import { replaceEqualDeep } from '@tanstack/react-query';
import { Position, type Edge, type Node } from '@xyflow/react';
import { useMemo, useState } from 'react';
import { asText } from '../json';
import { laneColor, laneName, typeColor, typeOf, type Catalog } from '../model/catalog';
import type { Change } from '../model/compare';
import { configOf, endOf, kindOf, reachable, sides, titleOf, typeIdOf, type Doc, type DocNode, type EdgeKind, type Side } from '../model/document';
import { around, type Box } from '../model/layout';
import { portNamed } from '../model/ports';
import { shapesOf, type PlacedPort, type Shape } from '../model/shape';
import { lookOf, toneIcons, type Tone } from '../ui';
import { t } from '../wording';

/** What is shown on a node besides the document's own content. */
export interface NodeMark {
  /** That of its last job, or "skipped". */
  status?: string;
  jobs?: number;
  pinned?: boolean;
  stoodIn?: boolean;
  problems?: { tone: Tone; messages: string[] };
  change?: Change;
  /** The handles that cannot take the wire in hand. */
  unfit?: string[];
}

export interface EdgeMark {
  problem?: { tone: Tone; message: string };
  change?: Change;
}

export interface Marks {
  nodes?: ReadonlyMap<string, NodeMark>;
  edges?: ReadonlyMap<string, EdgeMark>;
}

/** `share` is how much of its row a port's name may take, in per cent. */
export type CardPort = PlacedPort & { color: string; tip: string; share: number };
export type Card = Pick<Shape, 'text'> & Record<Side, CardPort[]> & { title: string; subtitle: string; icon: string; color: string; tone?: Tone; mark: NodeMark };
export type CardNode = Node<{ card: Card }, 'card'>;
/** `drop` is how far each end is above the bottom of the nodes under which an edge that leads back must pass. */
export type WireEdge = Edge<{ kind: EdgeKind; color: string; drop: [number, number]; idle: boolean; mark: EdgeMark }, 'wire'>;

export interface Elements {
  nodes: CardNode[];
  edges: WireEdge[];
}

const handleSize = 12;
const noteTones: Record<string, Tone> = { info: 'accent', warning: 'warning', success: 'success', error: 'danger' };

export const handleId = (side: Side, port: string): string => `${side}:${port}`;
export const portOfHandle = (handle: string | null | undefined): string => handle?.slice(handle.indexOf(':') + 1) ?? '';

/** In characters, with its padding and its mark. */
const lengthOf = ({ name, publicName }: PlacedPort): number => name.length + (publicName === undefined ? 3 : 6);

function cardNode(catalog: Catalog, node: DocNode, { width, height, ...shape }: Shape, mark: NodeMark): CardNode {
  const [type, title, config] = [typeOf(catalog, node), titleOf(node), configOf(node)];
  const shareOf = (port: PlacedPort): number => {
    const row = sides.flatMap((side) => shape[side].filter(({ y }) => y === port.y));
    return Math.min(100 - 30 * (row.length - 1), Math.max(30, Math.floor((100 * lengthOf(port)) / row.reduce((sum, each) => sum + lengthOf(each), 0)))) - 2;
  };
  const dress = (port: PlacedPort): CardPort => ({ ...port, share: shareOf(port), color: laneColor(catalog, port.lane), tip: t.graph.port(port.name, laneName(catalog, port.lane), port.description) });
  const typeName = type?.name ?? t.graph.unknownType(typeIdOf(node));
  const category = catalog.categories.find(({ name }) => name === type?.category)?.label ?? '';
  const tone = shape.text === undefined ? undefined : (noteTones[asText(config.noteType)] ?? 'warning');
  const card: Card = {
    title,
    tone,
    mark,
    subtitle: asText(config.instanceDescription) || (title === typeName ? category : typeName),
    icon: tone && config.noteType !== 'note' && config.noteType ? toneIcons[tone] : (type?.icon ?? 'mdi:help'),
    color: typeColor(catalog, type),
    text: shape.text,
    inputs: shape.inputs.map(dress),
    outputs: shape.outputs.map(dress),
  };
  const handles = sides.flatMap((side) =>
    shape[side].map((port) => ({
      id: handleId(side, port.id),
      type: side === 'inputs' ? ('target' as const) : ('source' as const),
      position: side === 'inputs' ? Position.Left : Position.Right,
      x: (side === 'inputs' ? 0 : width) - handleSize / 2,
      y: port.y - handleSize / 2,
      width: handleSize,
      height: handleSize,
    })),
  );
  const facts = [title !== typeName && typeName, mark.status && lookOf(mark.status).label, mark.pinned && t.graph.pinned, mark.stoodIn && t.testMode.standIn, mark.change && t.graph.changes[mark.change], ...(mark.problems?.messages ?? [])];
  const ariaLabel = t.graph.node(title, facts.filter((fact) => typeof fact === 'string'));
  return { id: node.id, type: 'card', position: node.position, width, height, measured: { width, height }, handles, ariaLabel, data: { card } };
}

const unmarked: NodeMark = {};
const cards = new WeakMap<Shape, { mark: NodeMark; card: CardNode }>();

/** A shape belongs to one state of a node and of the catalogue, so it can stand for both. */
function knownCardNode(catalog: Catalog, node: DocNode, shape: Shape, mark = unmarked): CardNode {
  const last = cards.get(shape);
  const card = last?.mark === mark ? last.card : cardNode(catalog, node, shape, mark);
  cards.set(shape, { mark, card });
  return card;
}

/** The bottom of the nodes that lie in the loop from `head` to `tail`. */
function floorOf(doc: Doc, boxes: Map<string, Box>, head: string, tail: string): number {
  const right = boxes.get(tail)?.x ?? 0;
  const inside = reachable(doc, head, 'outputs').filter((id) => (boxes.get(id)?.x ?? 0) <= right);
  const { y, height } = around([head, tail, ...inside].flatMap((id) => boxes.get(id) ?? []));
  return y + height;
}

function elementsOf(catalog: Catalog, doc: Doc, marks: Marks): Elements {
  const shapes = shapesOf(catalog, doc);
  const titles = new Map(doc.nodes.map((node) => [node.id, titleOf(node)]));
  const nodes = doc.nodes.flatMap((node) => {
    const shape = shapes.get(node.id);
    return shape ? [knownCardNode(catalog, node, shape, marks.nodes?.get(node.id))] : [];
  });
  const boxes = new Map(nodes.map(({ id, position, width = 0, height = 0 }) => [id, { ...position, width, height }]));
  const edges = doc.edges.flatMap((edge): WireEdge[] => {
    const [from, to] = [shapes.get(edge.source), shapes.get(edge.target)];
    const [output, input] = [portNamed(from?.outputs ?? [], endOf(edge, 'outputs').port), portNamed(to?.inputs ?? [], endOf(edge, 'inputs').port)] as (PlacedPort | undefined)[];
    if (!from || !to || !output || !input) return [];
    const kind = kindOf(edge);
    const lane = { data: output.lane, trigger: 'trigger', loop: 'number', error: 'error', tool: 'tool' }[kind];
    const floor = kind === 'loop' ? floorOf(doc, boxes, edge.target, edge.source) : undefined;
    const dropAt = (id: string, port: PlacedPort): number => (floor === undefined ? 0 : floor - (boxes.get(id)?.y ?? 0) - port.y);
    const idle = [edge.source, edge.target].some((id) => marks.nodes?.get(id)?.status === 'skipped');
    return [
      {
        id: edge.id,
        type: 'wire',
        source: edge.source,
        target: edge.target,
        sourceHandle: handleId('outputs', output.id),
        targetHandle: handleId('inputs', input.id),
        ariaLabel: t.graph.edge(t.graph.edgeKinds[kind], titles.get(edge.source) ?? '', output.name, titles.get(edge.target) ?? '', input.name),
        data: { kind, color: laneColor(catalog, lane), drop: [dropAt(edge.source, output), dropAt(edge.target, input)], idle, mark: marks.edges?.get(edge.id) ?? {} },
      },
    ];
  });
  return { nodes, edges };
}

/** What an edit leaves alike keeps its identity, and so is not drawn again (H30). */
export function useElements(catalog: Catalog, doc: Doc, marks: Marks): Elements {
  const [known] = useState(() => new Map<string, { fresh: unknown; element: unknown }>());
  return useMemo(() => {
    const kept = <T extends CardNode | WireEdge>(fresh: T): T => {
      const key = `${fresh.type}:${fresh.id}`;
      const last = known.get(key);
      const element = last?.fresh === fresh ? (last.element as T) : replaceEqualDeep(last?.element, fresh);
      known.set(key, { fresh, element });
      return element;
    };
    const { nodes, edges } = elementsOf(catalog, doc, marks);
    return { nodes: nodes.map(kept), edges: edges.map(kept) };
  }, [known, catalog, doc, marks]);
}
