import { createContext, memo, use, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { Schema } from '../api/client';
import { useMay } from '../api/session';
import { links } from '../app/links';
import { entriesOf, stringify, type Json } from '../json';
import { QuestionCard } from '../pages/inbox/QuestionCard';
import { Icon, JsonView, lookOf, Notice } from '../ui';
import { Markdown } from '../ui/Markdown';
import { t } from '../wording';
import type { Message } from './transcript';

const words = t.chat;

function Labelled({ label, value }: { label: string; value: Json | undefined }): ReactNode {
  if (value === undefined) return null;
  return (
    <div className="stack tight">
      <p className="muted small">{label}</p>
      <JsonView label={label} value={value} />
    </div>
  );
}

export function Artifacts({ artifacts = [] }: { artifacts?: Schema<'Artifact'>[] }): ReactNode {
  return artifacts.map(({ type, payload }, i) => <Labelled key={i} label={words.artifact(type)} value={payload} />);
}

/** Lets a page draw a tool's artifacts itself. Where it gives undefined, they are shown as values. */
export const ArtifactView = createContext<((message: Message) => ReactNode) | undefined>(undefined);

function RunLink({ id }: { id?: string }): ReactNode {
  return (
    useMay()('viewRuns') &&
    id && (
      <Link className="small" href={links.run(id)}>
        {words.openRun}
      </Link>
    )
  );
}

function ToolCall({ message }: { message: Message }): ReactNode {
  const { tool, status, error, content, artifacts, run_id } = message;
  const isDeclined = error?.code === 'confirmation_declined';
  const { tone, icon, label } = isDeclined ? { ...lookOf('cancelled'), label: words.declined } : lookOf(status);
  return (
    <>
      <details className="tool-call" data-tone={tone} aria-label={words.called(tool?.name ?? '')}>
        <summary>
          <Icon name="mdi:wrench-outline" size={15} />
          <strong>{tool?.name}</strong>
          <code className="grow truncate muted">{entriesOf(tool?.arguments).length > 0 && stringify(tool?.arguments).slice(0, 200)}</code>
          <span role="img" aria-label={label} title={label}>
            <Icon name={icon} size={16} spin={status === 'running'} />
          </span>
        </summary>
        <div className="stack">
          <Labelled label={words.arguments} value={tool?.arguments} />
          <Labelled label={words.result} value={tool?.outputs} />
          {status === 'failed' && <Notice tone={isDeclined ? 'neutral' : 'warning'}>{error?.message ?? content}</Notice>}
          {tool?.truncated && <p className="muted small">{words.tooLarge}</p>}
          <RunLink id={run_id} />
        </div>
      </details>
      {use(ArtifactView)?.(message) ?? <Artifacts artifacts={artifacts} />}
    </>
  );
}

function Body({ message }: { message: Message }): ReactNode {
  const { content, inputs, question } = message;
  switch (message.role) {
    case 'user':
      return (
        <>
          {content && <p className="bubble">{content}</p>}
          {entriesOf(inputs).length > 0 && <JsonView label={words.inputs} value={inputs ?? null} />}
        </>
      );
    case 'assistant':
      return <Markdown text={content} />;
    case 'tool':
      return <ToolCall message={message} />;
    case 'question':
      return question ? <QuestionCard question={question} inChat /> : <Notice tone="neutral">{words.unseenQuestion}</Notice>;
    default:
      return (
        <Notice tone={message.status === 'failed' ? 'danger' : 'neutral'}>
          <p>{message.error?.message ?? content}</p>
          <RunLink id={message.turn_id} />
        </Notice>
      );
  }
}

export const Entry = memo(function Entry({ message }: { message: Message }): ReactNode {
  return (
    <li data-role={message.role}>
      {message.role === 'user' && <span className="sr-only">{words.you}</span>}
      <Body message={message} />
    </li>
  );
});
