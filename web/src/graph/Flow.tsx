import '@xyflow/react/dist/base.css';
import './graph.css';
import { Background, MiniMap, Panel, ReactFlow, useReactFlow, type ReactFlowProps } from '@xyflow/react';
import { memo, type ReactNode } from 'react';
import { IconButton } from '../ui';
import { t } from '../wording';
import type { CardNode, WireEdge } from './elements';
import { NodeCard } from './NodeCard';
import { Wire } from './Wire';

const nodeTypes = { card: NodeCard };
const edgeTypes = { wire: Wire };
export const fitOptions = { padding: 48, minZoom: 0.1, maxZoom: 1 };

const ariaLabelConfig = {
  'node.a11yDescription.default': t.graph.nodeHelp,
  'node.a11yDescription.keyboardDisabled': t.graph.nodeHelp,
  'node.a11yDescription.ariaLiveMessage': ({ x, y }: { x: number; y: number }) => t.graph.moved(x, y),
  'edge.a11yDescription.default': t.graph.edgeHelp,
};

const colorOf = (node: CardNode): string => node.data.card.color;

export const Overview = memo(function Overview(): ReactNode {
  return <MiniMap pannable zoomable width={150} height={96} nodeColor={colorOf} nodeBorderRadius={12} ariaLabel={t.graph.minimap} />;
});

const Zoom = memo(function Zoom({ children }: { children?: ReactNode }): ReactNode {
  const flow = useReactFlow();
  return (
    <Panel position="bottom-left" className="canvas-tools">
      <IconButton icon="mdi:minus" label={t.graph.zoomOut} onClick={() => void flow.zoomOut()} />
      <IconButton icon="mdi:plus" label={t.graph.zoomIn} onClick={() => void flow.zoomIn()} />
      <IconButton icon="mdi:fit-to-screen-outline" label={t.graph.fit} onClick={() => void flow.fitView(fitOptions)} />
      {children}
    </Panel>
  );
});

/** The canvas that the editor and the read-only view share. `tools` join the buttons for zooming. */
export function Flow({ tools, children, ...props }: ReactFlowProps<CardNode, WireEdge> & { tools?: ReactNode }): ReactNode {
  return (
    <ReactFlow {...{ nodeTypes, edgeTypes, ariaLabelConfig }} fitViewOptions={fitOptions} minZoom={fitOptions.minZoom} maxZoom={2} deleteKeyCode={null} zoomOnDoubleClick={false} elevateEdgesOnSelect={false} attributionPosition="top-right" {...props}>
      <Background gap={20} size={1.4} />
      <Zoom>{tools}</Zoom>
      {children}
    </ReactFlow>
  );
}
