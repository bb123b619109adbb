import { Handle, Position, type NodeProps } from '@xyflow/react';
import { lazy, memo, Suspense, type CSSProperties, type ReactNode } from 'react';
import { laneColor, typeColor, typeOf, type Catalog } from '../model/catalog';
import { sides, type DocNode, type Side } from '../model/document';
import { Badge, Icon, lookOf, toneIcons, type Tone } from '../ui';
import { t } from '../wording';
import { handleId, type Card, type CardNode, type CardPort, type NodeMark } from './elements';

const Markdown = lazy(async () => ({ default: (await import('../ui/Markdown')).Markdown }));

export const changeTones: Record<NonNullable<NodeMark['change']>, Tone> = { added: 'success', removed: 'danger', changed: 'warning' };

export const tinted = (color: string): CSSProperties => ({ '--tint': color }) as CSSProperties;

export function TypeIcon({ icon, color }: { icon: string; color: string }): ReactNode {
  return (
    <span className="type-icon" style={tinted(color)}>
      <Icon name={icon} />
    </span>
  );
}

export function NodeIcon({ catalog, node }: { catalog: Catalog; node: DocNode }): ReactNode {
  const type = typeOf(catalog, node);
  return <TypeIcon icon={type?.icon ?? 'mdi:help'} color={typeColor(catalog, type)} />;
}

export const PortDot = ({ catalog, lane }: { catalog: Catalog; lane: string }): ReactNode => <span className="port-dot" data-lane={lane} style={tinted(laneColor(catalog, lane))} />;

function PortRow({ side, port, isUnfit }: { side: Side; port: CardPort; isUnfit: boolean }): ReactNode {
  const isInput = side === 'inputs';
  return (
    <div className={`port ${side}`} style={{ ...tinted(port.color), top: port.y, maxWidth: `${port.share}%` }} data-lane={port.lane} data-wired={port.wired} data-unfit={isUnfit} data-origin={port.origin}>
      <Handle id={handleId(side, port.id)} type={isInput ? 'target' : 'source'} position={isInput ? Position.Left : Position.Right} title={port.tip} aria-label={undefined} />
      {port.id !== 'trigger' && (
        <span className="truncate" title={port.tip}>
          {port.name}
        </span>
      )}
      {port.publicName !== undefined && (
        <span className="public" title={(isInput ? t.graph.publicInput : t.graph.publicOutput)(port.publicName)}>
          <Icon name={isInput ? 'mdi:import' : 'mdi:export'} size={13} />
        </span>
      )}
    </div>
  );
}

function Badges({ mark }: { mark: NodeMark }): ReactNode {
  const look = mark.status ? lookOf(mark.status) : undefined;
  return (
    <div className="node-badges">
      {mark.change && <Badge tone={changeTones[mark.change]}>{t.graph.changes[mark.change]}</Badge>}
      {mark.problems && (
        <span className="badge" data-tone={mark.problems.tone} title={mark.problems.messages.join('\n')}>
          <Icon name={toneIcons[mark.problems.tone]} size={14} />
          {mark.problems.messages.length}
        </span>
      )}
      {mark.pinned && (
        <Badge tone="accent">
          <Icon name="mdi:pin" size={13} />
          {t.graph.pinned}
        </Badge>
      )}
      {mark.stoodIn && <Badge tone="accent">{t.testMode.standIn}</Badge>}
      {look && (
        <Badge tone={look.tone}>
          <Icon name={look.icon} size={14} spin={mark.status === 'running'} />
          {mark.status !== 'completed' ? look.label : (mark.jobs ?? 0) > 1 && t.graph.jobs(mark.jobs ?? 0)}
        </Badge>
      )}
    </div>
  );
}

function toneOf({ tone, mark }: Card): Tone | undefined {
  if (mark.change) return changeTones[mark.change];
  if (mark.problems?.tone === 'danger') return 'danger';
  return mark.status ? lookOf(mark.status).tone : tone;
}

const Face = memo(function Face({ card }: { card: Card }): ReactNode {
  const { title, subtitle, icon, color, text, mark } = card;
  return (
    <div className={text === undefined ? 'node' : 'node note'} data-tone={toneOf(card)} data-status={mark.status} data-change={mark.change}>
      <div className="node-head">
        <TypeIcon icon={icon} color={color} />
        <div className="grow">
          <div className="node-title truncate" title={title}>
            {title}
          </div>
          {text === undefined && <div className="node-subtitle truncate">{subtitle}</div>}
        </div>
      </div>
      {text !== undefined && (
        <div className="note-text">
          <Suspense>
            <Markdown text={text || t.graph.emptyNote} />
          </Suspense>
        </div>
      )}
      {sides.map((side) => card[side].map((port) => <PortRow key={port.id} side={side} port={port} isUnfit={mark.unfit?.includes(handleId(side, port.id)) ?? false} />))}
      <Badges mark={mark} />
    </div>
  );
});

export const NodeCard = ({ data }: NodeProps<CardNode>): ReactNode => <Face card={data.card} />;
