import { BaseEdge, getBezierPath, getSmoothStepPath, type EdgeProps } from '@xyflow/react';
import { createContext, use, useState, type ComponentType, type ReactNode } from 'react';
import type { WireEdge } from './elements';
import { changeTones, tinted } from './NodeCard';

/** The buttons that an edge shows while it is pointed at or selected. */
export const WireToolsContext = createContext<ComponentType<{ id: string }> | undefined>(undefined);

const clearance = 26;

function pathOf({ data, ...ends }: EdgeProps<WireEdge>): [path: string, x: number, y: number] {
  const { sourceX, sourceY, targetX, targetY } = ends;
  const [sourceDrop = 0, targetDrop = 0] = data?.drop ?? [];
  const centerY = Math.max(sourceY + sourceDrop, targetY + targetDrop) + clearance;
  const leadsBack = data?.kind === 'loop' && targetX < sourceX;
  const [path, x, y] = leadsBack ? getSmoothStepPath({ ...ends, centerY, borderRadius: 14, offset: 22 }) : getBezierPath(ends);
  return [path, x, y];
}

export function Wire(props: EdgeProps<WireEdge>): ReactNode {
  const { id, data, selected } = props;
  const Tools = use(WireToolsContext);
  const [pointedAt, setPointedAt] = useState(false);
  if (!data) return null;
  const [path, x, y] = pathOf(props);
  const { problem, change } = data.mark;
  return (
    <g className="wire" style={tinted(data.color)} data-kind={data.kind} data-idle={data.idle} data-tone={change ? changeTones[change] : problem?.tone} onPointerEnter={() => setPointedAt(true)} onPointerLeave={() => setPointedAt(false)}>
      {problem && <title>{problem.message}</title>}
      {data.kind === 'loop' && <path className="wire-bed" d={path} />}
      {(problem ?? change) && <path className="wire-halo" d={path} />}
      <BaseEdge path={path} interactionWidth={22} />
      {Tools && (pointedAt || selected) && (
        <foreignObject x={x - 32} y={y - 17} width={64} height={34}>
          <Tools id={id} />
        </foreignObject>
      )}
    </g>
  );
}
