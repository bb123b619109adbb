// A form for each kind of question.
import './inbox.css';
import { useMutation } from '@tanstack/react-query';
import { useState, type ComponentType, type MouseEvent, type ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import type { Question } from '../../api/questions';
import { defaultsOf, propertiesOf, typeOf } from '../../form/schema';
import { SchemaForm } from '../../form/SchemaForm';
import { asList, asObject, asText, at, entriesOf, objectOf, same, type Json } from '../../json';
import { Button, toast } from '../../ui';
import { t } from '../../wording';
import { Checks, Radios, refresh, Refusal, TextField } from '../parts';
import { asWords, changeName, Value } from './GivenAnswer';

const words = t.console.inbox;

interface AnswerProps {
  question: Schema<'Ask'>;
  send: (value: Json) => void;
  busy: boolean;
}

function Form({ value, send, busy, disabled, children }: Omit<AnswerProps, 'question'> & { value: Json; disabled?: boolean; children: ReactNode }): ReactNode {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        send(value);
      }}
    >
      {children}
      <div className="row question-buttons">
        <Button kind="primary" type="submit" busy={busy} disabled={disabled}>
          {words.send}
        </Button>
      </div>
    </form>
  );
}

function Confirmation({ question, send, busy }: AnswerProps): ReactNode {
  // The second half of a double click would land on the next question, which has moved up.
  const answer = (value: boolean) => (event: MouseEvent) => event.detail < 2 && send(value);
  return (
    <div className="row wrap question-buttons">
      <Button kind="primary" disabled={busy} onClick={answer(true)}>
        {question.confirm_label || words.yes}
      </Button>
      <Button disabled={busy} onClick={answer(false)}>
        {question.cancel_label || words.no}
      </Button>
    </div>
  );
}

function Choice({ question: { options: offered = [], multiple, min = 0, max = 0, default: preset }, ...form }: AnswerProps): ReactNode {
  const [picked, setPicked] = useState(() => offered.flatMap(({ value }, i) => ((multiple ? asList(preset) : [preset]).some((other) => same(other, value)) ? [i] : [])));
  const values = offered.filter((_, i) => picked.includes(i)).map(({ value }) => value);
  const group = { label: words.answer, boxed: true, hideLabel: true, options: offered.map(({ value, label, description }, id) => ({ id, label: label || asWords(value), hint: description })) };
  return multiple ? (
    <Form {...form} value={values} disabled={picked.length < min || (max > 0 && picked.length > max)}>
      <Checks {...group} hint={words.choose(min, max)} value={picked} onChange={setPicked} />
    </Form>
  ) : (
    <Form {...form} value={values[0] ?? null}>
      <Radios {...group} value={picked[0]} onChange={(i) => setPicked([i])} />
    </Form>
  );
}

/** The server judges the length: `maxLength` would cut pasted text without a word. */
function Text({ question: { multiline, placeholder, min = 0, max = 0, default: preset }, ...form }: AnswerProps): ReactNode {
  const [text, setText] = useState(asText(preset));
  return (
    <Form {...form} value={text}>
      <TextField label={words.answer} hint={words.length(min, max)} rows={multiline || asText(preset).includes('\n') ? 5 : undefined} placeholder={placeholder} required={min > 0} value={text} onChange={setText} />
    </Form>
  );
}

function Fields({ question: { schema = {}, default: preset }, ...form }: AnswerProps): ReactNode {
  const [value, setValue] = useState(() => {
    const unticked = propertiesOf(schema).flatMap(([name, property]) => (typeOf(property) === 'boolean' ? [[name, false] as const] : []));
    return objectOf([...unticked, ...entriesOf(defaultsOf(schema)), ...entriesOf(asObject(preset))]);
  });
  return (
    <Form {...form} value={value}>
      <SchemaForm schema={schema} value={value} onChange={setValue} />
    </Form>
  );
}

function Review({ question: { changes = [] }, ...form }: AnswerProps): ReactNode {
  const [decided, setDecided] = useState(new Map<string, boolean>());
  const decideAll = (accepted: boolean) => () => setDecided(new Map(changes.map(({ field }) => [field, accepted])));
  const options = [
    { id: true, label: words.accept },
    { id: false, label: words.reject },
  ];
  return (
    <Form {...form} value={{ decisions: objectOf(changes.map(({ field }) => [field, { accepted: decided.get(field) }])) }}>
      {changes.length > 1 && (
        <div className="row">
          <Button small onClick={decideAll(true)}>
            {words.acceptAll}
          </Button>
          <Button small onClick={decideAll(false)}>
            {words.rejectAll}
          </Button>
        </div>
      )}
      {changes.map(({ field, label, original, proposed }) => (
        <div key={field} className="proposal">
          <strong>{changeName(field, label)}</strong>
          <div className="proposal-sides">
            <div className="proposal-side" data-tone="neutral">
              <p className="muted small">{words.now}</p>
              <Value label={words.now} value={original} />
            </div>
            <div className="proposal-side" data-tone="success">
              <p className="muted small">{words.proposed}</p>
              <Value label={words.proposed} value={proposed} />
            </div>
          </div>
          <Radios boxed hideLabel label={changeName(field, label)} options={options} value={decided.get(field)} onChange={(accepted) => setDecided(new Map(decided).set(field, accepted))} />
        </div>
      ))}
    </Form>
  );
}

/** A review gate's form, as its three decisions. */
function Decision({ send, busy }: AnswerProps): ReactNode {
  const [comments, setComments] = useState('');
  const decide = (decision: string) => () => send(objectOf([['decision', decision], ['comments', comments.trim() || undefined]]));
  return (
    <>
      <TextField label={t.coding.comments} hint={t.coding.commentsHint} rows={3} value={comments} onChange={setComments} />
      <div className="row wrap question-buttons">
        <Button kind="primary" disabled={busy} onClick={decide('approve')}>
          {t.coding.approve}
        </Button>
        <Button disabled={busy || !comments.trim()} onClick={decide('rework')}>
          {t.coding.rework}
        </Button>
        <Button kind="danger" disabled={busy} onClick={decide('reject')}>
          {t.coding.reject}
        </Button>
      </div>
    </>
  );
}

const forms = new Map<string, ComponentType<AnswerProps>>(Object.entries({ confirmation: Confirmation, choice: Choice, text: Text, form: Fields, review: Review, decision: Decision }));

export function AskForm({ question, answer }: { question: Schema<'Ask'>; answer: (value: Json) => Promise<unknown> }): ReactNode {
  const sending = useMutation({ mutationFn: answer });
  const Kind = forms.get(question.diff && at(question.schema, 'properties', 'decision') ? 'decision' : question.kind);
  return (
    <>
      {Kind && <Kind question={question} send={sending.mutate} busy={sending.isPending || sending.isSuccess} />}
      <Refusal error={sending.error} />
    </>
  );
}

export function AnswerForm({ question }: { question: Question }): ReactNode {
  async function answer(value: Json): Promise<void> {
    await api.post('/questions/{id}/answer', { path: { id: question.id }, body: { value } });
    toast(words.sent);
    refresh();
  }
  return <AskForm {...{ question, answer }} />;
}
