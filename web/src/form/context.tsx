import { createContext, useEffect, useRef, type ComponentType, type ReactNode } from 'react';
import type { Json, JsonObject } from '../json';

/** What every control is told about its place in the form. */
export interface Slot {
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
  useEffect(() => box.current?.setCustomValidity(fault ?? ''), [fault, multiline]);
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
  if (multiline) return <textarea {...shared} spellCheck={schema.format !== 'code'} rows={Math.min(schema.format === 'code' ? 30 : 12, Math.max(3, text.split('\n').length))} />;
  return <input {...shared} autoComplete="off" type={schema.format === 'password' ? 'password' : 'text'} />;
}

/** Every text of a form is typed in this component. The editor puts one with highlighting in its place. */
export const TextBoxContext = createContext<ComponentType<TextBoxProps>>(PlainTextBox);
