import type { ReactNode } from 'react';
import type { Schema } from '../../api/client';
import { inWords, titleOf } from '../../form/schema';
import { asList, asObject, at, entriesOf, same, stringify, type Json } from '../../json';
import { JsonView } from '../../ui';
import { t } from '../../wording';
import { Facts } from '../parts';

const words = t.console.inbox;
const longestPlain = 2000;

export const asWords = (value: Json | undefined): string => (typeof value === 'string' ? value : typeof value === 'boolean' ? (value ? words.yes : words.no) : stringify(value));

/** The server gives a change that has no label its field as one. */
export const changeName = (field: string, label: string): string => (label && label !== field ? label : inWords(field));

export function Value({ label, value }: { label: string; value: Json | undefined }): ReactNode {
  const text = asWords(value);
  const isPlain = text.length <= longestPlain && (typeof value === 'string' || !/^[[{]/.test(text));
  return isPlain ? <p>{text}</p> : <JsonView label={label} value={value ?? null} />;
}

/** An answer in the words that its question used. */
export function GivenAnswer({ question }: { question: Schema<'Ask'> & { answer?: Json } }): ReactNode {
  const { answer, options, changes = [], schema } = question;
  switch (question.kind) {
    case 'confirmation':
      return <p>{(answer ? question.confirm_label : question.cancel_label) || asWords(answer)}</p>;
    case 'choice':
      return (question.multiple ? asList(answer) : [answer]).map((value, i) => <p key={i}>{options?.find((option) => same(option.value, value))?.label || asWords(value)}</p>);
    case 'review':
      return <Facts facts={changes.map(({ field, label }) => [changeName(field, label), at(answer, 'decisions', field, 'accepted') ? words.accepted : words.rejected])} />;
    case 'form':
      return <Facts facts={entriesOf(answer).map(([name, value]) => [titleOf(name, asObject(at(schema, 'properties', name))), <Value label={name} value={value} />])} />;
    default:
      return <Value label={words.answer} value={answer} />;
  }
}
