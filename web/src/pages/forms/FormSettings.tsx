import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Schema } from '../../api/client';
import type { Form } from '../../api/forms';
import { useWorkflowNames } from '../../api/names';
import { links } from '../../app/links';
import { Notice } from '../../ui';
import { t } from '../../wording';
import { Check, TextField, type Bound } from '../parts';
import { LinesField } from './Builder';
import { linesOf } from './fields';

const words = t.forms.settings;

export type Settings = Omit<Schema<'FormChange'>, 'schema' | 'replaces'>;

function HeldBack({ by }: { by: string[] }): ReactNode {
  const names = useWorkflowNames();
  if (by.length === 0) return null;
  return (
    <Notice tone="accent">
      {words.heldBack}{' '}
      {by.map((id, i) => (
        <span key={id}>
          {i > 0 && ', '}
          <Link href={links.editor(id)}>{names.get(id) ?? id}</Link>
        </span>
      ))}
    </Notice>
  );
}

export function FormSettings({ form, value, onChange }: { form: Form } & Bound<Settings>): ReactNode {
  const text = (name: 'name' | 'description' | 'button' | 'thanks' | 'feed'): Bound<string> => ({ value: value[name] ?? '', onChange: (typed) => onChange({ ...value, [name]: typed }) });
  return (
    <div className="form-settings stack">
      <div className="card fields">
        <TextField label={t.forms.name} required {...text('name')} />
        <TextField label={words.description} rows={2} {...text('description')} />
      </div>
      <section className="card fields" aria-label={t.forms.page}>
        <h2>{t.forms.page}</h2>
        <Check label={words.public} value={value.public ?? false} onChange={(isOn) => onChange({ ...value, public: isOn })} />
        {value.public && (
          <>
            <TextField label={words.button} placeholder={words.buttonDefault} {...text('button')} />
            <TextField label={words.thanks} rows={2} {...text('thanks')} />
            <TextField label={words.perDay} type="number" min={1} placeholder="1000" value={String(value.submissions_per_day ?? '')} onChange={(typed) => onChange({ ...value, submissions_per_day: typed ? Number(typed) : undefined })} />
          </>
        )}
      </section>
      <section className="card fields" aria-label={words.deliveries}>
        <h2>{words.deliveries}</h2>
        <LinesField label={words.notify} hint={words.notifyHint} value={(value.notify ?? []).join('\n')} onChange={(typed) => onChange({ ...value, notify: linesOf(typed) })} />
        <HeldBack by={form.notification_managers} />
        <TextField label={words.feed} hint={words.feedHint} type="url" {...text('feed')} />
        <HeldBack by={form.feed_managers} />
      </section>
    </div>
  );
}
