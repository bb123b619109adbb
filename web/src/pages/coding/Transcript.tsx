import './coding.css';
import { memo, useEffect, useState, type ReactNode } from 'react';
import type { Schema } from '../../api/client';
import type { Run } from '../../api/runs';
import { follow } from '../../api/stream';
import { asList, asText, at, type Json } from '../../json';
import { can, typeOf, type Catalog } from '../../model/catalog';
import { nameIn, type Doc } from '../../model/document';
import { withEntries, type Entry } from '../../model/transcript';
import { Badge, Button, Notice } from '../../ui';
import { Markdown } from '../../ui/Markdown';
import { t } from '../../wording';

const words = t.coding;
const tones = new Map([['completed', 'success'], ['failed', 'danger'], ['in_progress', 'accent']] as const);
const [drawEvery, pageOfEntries] = [100, 300];
// eslint-disable-next-line no-control-regex -- These are a terminal's colours.
const colours = /\u001b\[[\d;]*[A-Za-z]/g;

type Jobs = ReadonlyMap<number, { node: string; entries: Entry[] }>;

/** Follows a run from its first event to its last. */
function useTranscripts(id: string): Jobs {
  const [shown, setShown] = useState<Jobs>(new Map());
  useEffect(() => {
    const jobs = new Map<number, { node: string; entries: Entry[] }>();
    const leaving = new AbortController();
    let drawing: number | undefined;
    const onEvent = ({ kind, job = 0, node_id = '', progress }: Schema<'Event'>): void => {
      if (kind === 'ended') leaving.abort();
      if (!progress) return;
      jobs.set(job, { node: node_id, entries: withEntries(jobs.get(job)?.entries ?? [], progress) });
      drawing ??= window.setTimeout(() => {
        drawing = undefined;
        setShown(new Map(jobs));
      }, drawEvery);
    };
    follow('/runs/{id}/events', { path: { id }, signal: leaving.signal, onEvent });
    return () => {
      leaving.abort();
      clearTimeout(drawing);
    };
  }, [id]);
  return shown;
}

/** What a run's programs and agents have said and done, if it has any. */
export function Transcript({ run, doc, catalog }: { run: Run; doc: Doc; catalog: Catalog }): ReactNode {
  return doc.nodes.some((node) => can(typeOf(catalog, node), 'has_transcript')) && <Followed key={run.id} id={run.id} doc={doc} />;
}

function Followed({ id, doc }: { id: string; doc: Doc }): ReactNode {
  const jobs = useTranscripts(id);
  return (
    <section className="stack">
      <h2>{words.transcript}</h2>
      <div className="card transcript" tabIndex={0} role="group" aria-label={words.transcript}>
        <div>
          {jobs.size === 0 && <p className="muted">{words.silent}</p>}
          {[...jobs].map(([job, { node, entries }]) => (
            <Job key={job} name={nameIn(doc, node)} entries={entries} />
          ))}
        </div>
      </div>
    </section>
  );
}

const Job = memo(function Job({ name, entries }: { name: string; entries: Entry[] }): ReactNode {
  const [limit, setLimit] = useState(pageOfEntries);
  const first = Math.max(entries.length - limit, 0);
  return (
    <section aria-label={words.entriesOf(name)}>
      <h3>{name}</h3>
      {first > 0 && <Button small onClick={() => setLimit(limit + pageOfEntries)}>{words.earlier(first)}</Button>}
      {entries.slice(first).map((entry, i) => (
        <Shown key={first + i} entry={entry} />
      ))}
    </section>
  );
});

function Progress({ of }: { of: Json | undefined }): ReactNode {
  const status = asText(at(of, 'status'));
  return <Badge tone={tones.get(status as 'failed') ?? 'neutral'}>{words.statuses[status] ?? status}</Badge>;
}

function Folded({ summary, open, children }: { summary: ReactNode; open?: boolean; children: ReactNode }): ReactNode {
  return (
    <details className="entry" open={open}>
      <summary>{summary}</summary>
      {children}
    </details>
  );
}

const Shown = memo(function Shown({ entry: { kind, text = '', data } }: { entry: Entry }): ReactNode {
  switch (kind) {
    case 'message':
      return <Markdown text={text} />;
    case 'prompt':
    case 'thought':
      return (
        <Folded summary={kind === 'thought' ? words.thought : words.prompt(Number(at(data, 'round')))} open={kind === 'prompt'}>
          <pre tabIndex={0}>{text}</pre>
        </Folded>
      );
    case 'plan':
      return (
        <Folded summary={words.plan} open>
          <ol>
            {asList(at(data, 'steps')).map((step, i) => (
              <li key={i}>
                <Progress of={step} /> {asText(at(step, 'content'))}
              </li>
            ))}
          </ol>
        </Folded>
      );
    case 'tool':
      return (
        <Folded summary={[<code key="title">{text.slice(0, 200)}</code>, <Progress key="status" of={data} />]}>
          {(['input', 'output'] as const).map((part) => at(data, part) && <pre key={part} tabIndex={0} role="group" aria-label={words[part]}>{asText(at(data, part))}</pre>)}
          {at(data, 'truncated') === true && <p className="muted small">{words.cut}</p>}
        </Folded>
      );
    case 'permission':
      return (
        <p className="small">
          <Badge tone={at(data, 'allowed') ? 'success' : 'danger'}>{words.decided(at(data, 'allowed') === true, at(data, 'by') === 'person')}</Badge> {text}
        </p>
      );
    case 'truncated':
      return <Notice tone="warning">{words.truncated}</Notice>;
    default:
      return <pre className="entry" data-kind={kind}>{text.replace(colours, '')}</pre>;
  }
});
