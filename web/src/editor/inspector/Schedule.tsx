// When a trigger fires: by its own plan, or by FlowDrop's configurations for it.
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, type Schema } from '../../api/client';
import { useMay } from '../../api/session';
import { links } from '../../app/links';
import { stringify } from '../../json';
import { can, typeOf } from '../../model/catalog';
import { configOf, typeIdOf, type DocNode } from '../../model/document';
import { askToDelete } from '../../pages/parts/changes';
import { Ago, download, IconButton, Notice } from '../../ui';
import { t } from '../../wording';
import { useCatalog, useEditor, useEditorState } from '../state/store';
import './schedule.css';

type Schedule = Schema<'Schedule'>;

const words = t.schedules;
const refetchInterval = 3000;

function Firings({ schedule: { plan, next } }: { schedule: Schedule }): ReactNode {
  const title = words.next(plan.timezone);
  return (
    <>
      <strong>{words.describe(plan)}</strong>
      {next.length > 0 && (
        <>
          <p className="muted small">{title}</p>
          <ol className="plain-list ticks" aria-label={title}>
            {next.map((moment) => (
              <li key={moment}>
                <span>{words.reading(moment)}</span>
                <span className="muted">
                  <Ago moment={moment} />
                </span>
              </li>
            ))}
          </ol>
        </>
      )}
    </>
  );
}

function Outcome({ tick: { run_id, reason, detail } }: { tick: Schema<'Tick'> }): ReactNode {
  if (!reason) return <Link href={links.run(run_id ?? '')}>{words.run}</Link>;
  if (reason === 'cannot_start') return <span>{`${words.reasons[reason]}: ${detail ?? ''}`}</span>;
  return detail ? <Link href={links.run(detail)}>{words.reasons[reason]}</Link> : <span className="muted">{words.reasons[reason]}</span>;
}

function History({ schedule: { history, run_count, skip_count } }: { schedule: Schedule }): ReactNode {
  if (history.length === 0) return <p className="muted small">{words.noHistory}</p>;
  return (
    <>
      <p className="muted small">{words.counts(run_count, skip_count)}</p>
      <ol className="plain-list ticks" aria-label={words.history}>
        {history.map((tick) => (
          <li key={`${tick.scheduled_at} ${tick.reason ?? ''}`}>
            <span>{words.reading(tick.scheduled_at)}</span>
            <Outcome tick={tick} />
          </li>
        ))}
      </ol>
    </>
  );
}

/** The server reads the draft's settings, so that what is shown is what will fire. */
function OwnPlan({ node, live }: { node: DocNode; live: Schedule | undefined }): ReactNode {
  const body = { type: typeIdOf(node), config: configOf(node) };
  const { data: draft, error } = useQuery({
    queryKey: ['schedule', stringify(body)],
    queryFn: ({ signal }) => api.post('/schedules/preview', { body, signal }),
    placeholderData: keepPreviousData,
    refetchInterval,
    gcTime: 0,
  });
  const differs = live && draft && words.describe(live.plan) !== words.describe(draft.plan);
  const passed = draft?.problem?.code === 'finished' ? draft.problem : undefined; // The settings show its other problems.
  return (
    <>
      {error && <Notice tone="warning">{error.message}</Notice>}
      {draft && (!draft.problem || passed) && (
        <section className="schedule" aria-label={words.plan}>
          <Firings schedule={draft} />
          {passed ? <Notice tone="warning">{passed.message}</Notice> : !live && <p className="muted small">{words.notYet}</p>}
        </section>
      )}
      {live && (
        <section className="schedule" aria-label={words.published}>
          <strong>{words.published}</strong>
          {(differs || (draft && live.plan.timezone !== draft.plan.timezone)) && <Notice tone="neutral">{words.differs(`${words.describe(live.plan) ?? words.blank} (${live.plan.timezone})`)}</Notice>}
          {live.problem && live.problem.code !== passed?.code && <Notice tone="warning">{live.problem.message}</Notice>}
          <History schedule={live} />
        </section>
      )}
    </>
  );
}

function Configured({ config: { id, label, event_type, problem, file }, live }: { config: Schema<'TriggerConfig'>; live: Schedule | undefined }): ReactNode {
  const remove = (): void => askToDelete(label, words.config.consequence, () => api.delete('/trigger-configs/{id}', { path: { id } }));
  return (
    <section className="schedule" aria-label={label}>
      <div className="row">
        <span className="muted small grow">{words.config.event(event_type)}</span>
        <IconButton small icon="mdi:tray-arrow-down" label={words.config.export(label)} onClick={() => download(file.name ?? `${id}.yml`, file.text)} />
        {useMay()('triggers') && <IconButton small icon="mdi:trash-can-outline" label={words.config.delete(label)} onClick={remove} />}
      </div>
      {live ? <Firings schedule={live} /> : <strong>{label}</strong>}
      {problem && <Notice tone="warning">{problem.message}</Notice>}
      {live && <History schedule={live} />}
    </section>
  );
}

export function Schedules({ node }: { node: DocNode }): ReactNode {
  const { id } = useEditor().doc;
  const type = typeOf(useCatalog(), node);
  const published = useEditorState((state) => state.saved.published);
  const { data: configs = [] } = useQuery({
    queryKey: ['trigger-configs', id, published],
    queryFn: () => api.get('/trigger-configs', { query: { workflow_id: id } }),
    select: ({ items }) => items.filter(({ node_id }) => node_id === node.id),
    enabled: useMay()('viewTriggers') && can(type, 'is_trigger'),
  });
  const isScheduled = can(type, 'is_scheduled_trigger');
  const { data: live } = useQuery({
    queryKey: ['schedules', id, published],
    queryFn: () => api.get('/workflows/{id}/schedules', { path: { id } }),
    enabled: isScheduled || configs.length > 0,
    refetchInterval,
  });
  const liveOf = (config?: string): Schedule | undefined => live?.items.find(({ node_id, config_id }) => node_id === node.id && config_id === config);
  return (
    <>
      {isScheduled && <OwnPlan key={node.id} node={node} live={liveOf()} />}
      {configs.map((config) => (
        <Configured key={config.id} config={config} live={liveOf(config.id)} />
      ))}
    </>
  );
}
