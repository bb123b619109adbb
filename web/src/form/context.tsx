import { createContext, useEffect, useRef, useState, type ClipboardEvent, type ComponentType, type ReactNode } from 'react';
import type { Json, JsonObject } from '../json';

/** What every control is told about its place in the form. */
interface Slot {
  id: string;
  label: string;
  schema: JsonObject;
  /** The keys and positions that lead here from the form's value. */
  path: string[];
  describedBy?: string;
  required?: boolean;
  invalid?: boolean;
}

export interface ControlProps extends Slot {
  value: Json | undefined;
  /** `undefined` unsets the value. */
  onChange: (value: Json | undefined) => void;
}

/** For a place that cannot be unset, such as an item of a list. Null is a value like any other. */
export const orEmpty = (value: Json | undefined): Json => (value === undefined ? '' : value);

export interface TextBoxProps extends Slot {
  text: string;
  onChange: (text: string) => void;
  syntax?: 'json' | 'number';
  multiline?: boolean;
  placeholder?: string;
  /** Why the text is no value yet. It keeps a form from being sent. */
  fault?: string;
}

export function PlainTextBox(props: TextBoxProps): ReactNode {
  const { id, label, describedBy, required, invalid, text, onChange, syntax, multiline, placeholder, fault, schema } = props;
  const box = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  // A box that has had lines keeps its shape, since another element would lose the focus.
  const [hasLines, setHasLines] = useState(false);
  const [wasPasted, setPasted] = useState(false);
  if (multiline && !hasLines) setHasLines(true);
  useEffect(() => box.current?.setCustomValidity(fault ?? ''), [fault, hasLines]);
  /** An input would turn the line breaks into spaces. */
  const keepLines = (event: ClipboardEvent<HTMLInputElement>): void => {
    const pasted = event.clipboardData.getData('text/plain');
    if (!pasted.trim().includes('\n')) return;
    event.preventDefault();
    setPasted(true);
    onChange(text.slice(0, event.currentTarget.selectionStart ?? 0) + pasted.replaceAll('\r\n', '\n') + text.slice(event.currentTarget.selectionEnd ?? text.length));
  };
  const shared = {
    id,
    required,
    placeholder,
    ref: box,
    value: text,
    className: syntax === 'json' || schema.format === 'code' ? 'input mono' : 'input',
    'aria-label': label,
    'aria-describedby': describedBy,
    'aria-invalid': invalid,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  if (hasLines) return <textarea {...shared} autoFocus={wasPasted} spellCheck={schema.format !== 'code'} rows={Math.min(schema.format === 'code' ? 30 : 12, Math.max(3, text.split('\n').length))} />;
  return <input {...shared} onPaste={syntax === 'number' ? undefined : keepLines} autoComplete="off" type={schema.format === 'password' ? 'password' : 'text'} />;
}

/** Every text of a form is typed in this component. The editor puts one with highlighting in its place. */
export const TextBoxContext = createContext<ComponentType<TextBoxProps>>(PlainTextBox);
