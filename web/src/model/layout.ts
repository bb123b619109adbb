import { graphlib, layout } from '@dagrejs/dagre';
import type { Catalog } from './catalog';
import { endOf, kindOf, type Doc, type DocEdge, type Point, type Side } from './document';
import { measures, shapesOf } from './shape';

export const grid = 10;
export const gap = { x: 80, y: 30 };

export interface Box extends Point {
  width: number;
  height: number;
}

export const snap = ({ x, y }: Point): Point => ({ x: Math.round(x / grid) * grid || 0, y: Math.round(y / grid) * grid || 0 });

export function moveNodes(doc: Doc, positions: ReadonlyMap<string, Point>): Doc {
  const nodes = doc.nodes.map((node) => {
    const position = positions.get(node.id);
    return position && (position.x !== node.position.x || position.y !== node.position.y) ? { ...node, position } : node;
  });
  return nodes.every((node, i) => node === doc.nodes[i]) ? doc : { ...doc, nodes };
}

export function boxesOf(catalog: Catalog, doc: Doc): Map<string, Box> {
  const shapes = shapesOf(catalog, doc);
  return new Map(doc.nodes.map(({ id, position }) => [id, { ...position, width: shapes.get(id)?.width ?? 0, height: shapes.get(id)?.height ?? 0 }]));
}

/** The smallest box that holds the given ones, of which there is at least one. */
export function around(boxes: Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  return { x, y, width: Math.max(...boxes.map((box) => box.x + box.width)) - x, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

export const overlap = (a: Box, b: Box): boolean => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Moves a box down until it covers none of the others. */
export function freeSpot(wanted: Box, others: Box[]): Point {
  const blocker = others.find((other) => overlap(wanted, other));
  return blocker ? freeSpot({ ...wanted, y: snap({ x: 0, y: blocker.y + blocker.height + gap.y }).y }, others) : { x: wanted.x, y: wanted.y };
}

/** Pushes down each node that would cover another. */
export function separate(catalog: Catalog, doc: Doc): Doc {
  const placed: Box[] = [];
  const positions = new Map<string, Point>();
  for (const [id, box] of [...boxesOf(catalog, doc)].sort(([, a], [, b]) => a.y - b.y)) {
    const spot = freeSpot(box, placed);
    placed.push({ ...box, ...spot });
    positions.set(id, spot);
  }
  return moveNodes(doc, positions);
}

/** Dagre lines up middles. Each node is given its first port's height as its middle, so that wires run straight. */
const middle = measures.header + measures.padding + measures.row / 2;

/** Lays the nodes out from left to right, with loose notes in a row above them. */
export function arrange(catalog: Catalog, doc: Doc): Doc {
  const shapes = shapesOf(catalog, doc);
  const isLoose = (id: string): boolean => shapes.get(id)?.text !== undefined && !doc.edges.some((edge) => edge.source === id || edge.target === id);
  const graph = new graphlib.Graph().setGraph({ rankdir: 'LR', ranksep: gap.x, nodesep: gap.y }).setDefaultEdgeLabel(() => ({}));
  const positions = new Map<string, Point>();
  const keys = new Map<string, string>(); // Dagre keeps nodes in plain objects, which not every id suits.
  for (const [id, { width, height }] of shapes) {
    if (isLoose(id)) {
      positions.set(id, snap({ x: positions.size * (width + gap.y), y: -height - 2 * gap.y }));
    } else {
      keys.set(id, `n${keys.size}`);
      graph.setNode(`n${keys.size - 1}`, { width, height: 2 * Math.max(middle, height - middle) });
    }
  }
  const exitOf = (edge: DocEdge): number => shapes.get(edge.source)?.outputs.find(({ id }) => id === endOf(edge, 'outputs').port)?.y ?? 0;
  for (const edge of doc.edges.filter((edge) => kindOf(edge) !== 'loop').sort((a, b) => exitOf(b) - exitOf(a))) {
    const [from, to] = [keys.get(edge.source), keys.get(edge.target)];
    if (from && to && from !== to) graph.setEdge(from, to);
  }
  layout(graph);
  for (const [id, key] of keys) {
    const { x, y, width } = graph.node(key) as Box;
    positions.set(id, snap({ x: x - width / 2, y: y - middle }));
  }
  return clearOfWires(catalog, moveNodes(doc, positions));
}

/** A wire that passes under a node seems to come from it. Dagre leaves such a wire too little room, so the node steps aside where it can. */
function clearOfWires(catalog: Catalog, doc: Doc): Doc {
  const [shapes, boxes] = [shapesOf(catalog, doc), boxesOf(catalog, doc)];
  const portY = (edge: DocEdge, side: Side): number => shapes.get(endOf(edge, side).node)?.[side].find(({ id }) => id === endOf(edge, side).port)?.y ?? 0;
  for (const edge of doc.edges) {
    const [from, to] = [boxes.get(edge.source), boxes.get(edge.target)];
    if (!from || !to) continue;
    const [start, end] = [from.y + portY(edge, 'outputs'), to.y + portY(edge, 'inputs')];
    const lane = { x: from.x + from.width, width: to.x - from.x - from.width, y: Math.min(start, end) - grid, height: Math.abs(end - start) + 2 * grid };
    for (const [id, box] of boxes) {
      if (lane.width < box.width || !overlap(box, lane)) continue;
      const [up, down] = [lane.y - box.height - box.y, lane.y + lane.height - box.y];
      const moved = { ...box, ...snap({ x: box.x, y: box.y + (-up < down ? up : down) }) };
      const isFree = ![...boxes.values()].some((other) => other !== box && overlap({ ...moved, y: moved.y - grid, height: moved.height + 2 * grid }, other));
      if (isFree && Math.abs(moved.y - box.y) <= box.height) boxes.set(id, moved);
    }
  }
  return moveNodes(doc, new Map([...boxes].map(([id, { x, y }]) => [id, { x, y }])));
}

/** Finds a place for each node that `before` lacks, beside one that it is wired to, and moves no other. */
export function placeNew(catalog: Catalog, before: Doc, after: Doc): Doc {
  const [tidy, boxes] = [arrange(catalog, after), boxesOf(catalog, after)];
  const placed = new Map([...boxes].filter(([id]) => before.nodes.some((node) => node.id === id)));
  if (placed.size === 0) return tidy;
  const waiting = [...boxesOf(catalog, tidy)].filter(([id]) => !placed.has(id)).sort(([, a], [, b]) => a.x - b.x);
  const spotOf = ([id, { width }]: [string, Box]): Point | undefined => {
    const [from] = after.edges.flatMap(({ source, target }) => (target === id && placed.get(source)) || []);
    const [to] = after.edges.flatMap(({ source, target }) => (source === id && placed.get(target)) || []);
    return from ? { x: from.x + from.width + gap.x, y: from.y } : to && { x: to.x - width - gap.x, y: to.y };
  };
  for (let next; (next = waiting.find(spotOf) ?? waiting[0]); waiting.splice(waiting.indexOf(next), 1)) {
    const [[id, box], others] = [next, [...placed.values()]];
    placed.set(id, { ...box, ...freeSpot({ ...box, ...snap(spotOf(next) ?? around(others)) }, others) });
  }
  return moveNodes(after, new Map([...placed].map(([id, { x, y }]) => [id, { x, y }])));
}

/** A file with no positions is converted onto this grid, which suits FlowDrop's far larger nodes. */
const convertersGrid = 400;

/** Lays out a document that nobody has, and otherwise only parts the nodes that overlap. */
export function legible(catalog: Catalog, doc: Doc): Doc {
  const isUnplaced = doc.nodes.length > 1 && doc.nodes.every(({ position }) => position.x % convertersGrid === 0 && position.y % convertersGrid === 0);
  return isUnplaced ? arrange(catalog, doc) : separate(catalog, doc);
}
