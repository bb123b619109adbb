import { useReactFlow, type Connection, type ReactFlowProps } from '@xyflow/react';
import { useMemo, useState } from 'react';
import { portOfHandle, type CardNode, type WireEdge } from '../../graph/elements';
import { refusalOf, removeEdges } from '../../model/connect';
import type { Doc, End, Side } from '../../model/document';
import { measures } from '../../model/shape';
import { join } from '../state/actions';
import { useEditor } from '../state/store';

/** The fixed end of the wire in hand. */
export interface Wire {
  side: Side;
  end: End;
}

const endsOf = (connection: Connection | WireEdge): [End, End] => [
  { node: connection.source, port: portOfHandle(connection.sourceHandle) },
  { node: connection.target, port: portOfHandle(connection.targetHandle) },
];

/** Drawing a wire, or moving one end of an edge. It may be let go on a port, on a node, or on the empty canvas. */
export function useWiring(): { wire?: Wire; handlers: ReactFlowProps<CardNode, WireEdge> } {
  const [editor, flow] = [useEditor(), useReactFlow()];
  const [wire, setWire] = useState<Wire>();
  const handlers = useMemo((): ReactFlowProps<CardNode, WireEdge> => {
    let moved: string | undefined;
    const others = (): Doc => removeEdges(editor.doc, ({ id }) => id === moved);
    return {
      isValidConnection: (connection) => !refusalOf(editor.catalog, others(), ...endsOf(connection)),
      onReconnect: () => {}, // Without it no edge can be picked up. Its end is handled as any wire's.
      onReconnectStart: (_, edge) => (moved = edge.id),
      onConnectStart: (_, { nodeId, handleId, handleType }) => setWire({ side: handleType === 'source' ? 'outputs' : 'inputs', end: { node: nodeId ?? '', port: portOfHandle(handleId) } }),
      onConnectEnd(event, { fromHandle, toHandle }) {
        const [doc, wasMoved] = [others(), moved !== undefined];
        moved = undefined;
        setWire(undefined);
        if (!fromHandle) return;
        const side = fromHandle.type === 'source' ? 'outputs' : 'inputs';
        const end = { node: fromHandle.nodeId, port: portOfHandle(fromHandle.id) };
        const { clientX: x = 0, clientY: y = 0 } = ('changedTouches' in event ? event.changedTouches[0] : event) ?? {};
        const under = document.elementFromPoint(x, y);
        const node = toHandle?.nodeId ?? under?.closest<HTMLElement>('.react-flow__node')?.dataset.id;
        if (node === end.node) return;
        if (node !== undefined) return void join(editor, side, end, toHandle && toHandle.type !== fromHandle.type ? { node, port: portOfHandle(toHandle.id) } : node, doc);
        if (wasMoved) return editor.edit(() => doc);
        if (!under?.closest('.react-flow')) return;
        const point = flow.screenToFlowPosition({ x, y });
        const at = { x: point.x - (side === 'inputs' ? measures.width : 0), y: point.y - measures.header / 2 };
        editor.open({ kind: 'add', placement: { at, wire: { side, end } } });
      },
    };
  }, [editor, flow]);
  return { wire, handlers };
}
