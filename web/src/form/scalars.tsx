import { use, useState, type ReactNode } from 'react';
import { asList, asText, at, isNumber, pretty, same, stringify, tryParse, type Json, type JsonObject } from '../json';
import { t } from '../wording';
import { TextBoxContext, type ControlProps } from './context';
import { inWords } from './schema';

const show = (value: Json | undefined): string => (typeof value === 'string' ? value : value === undefined || value === null ? '' : stringify(value));

const placeholderOf = (schema: JsonObject): string => show(schema.placeholder ?? schema.default ?? asList(schema.examples)[0]);

/** Keeps text as it was typed for as long as the value is the one that the typing left. */
function useTyped(value: Json | undefined, write: (value: Json | undefined) => string): [string, (text: string, value: Json | undefined) => void] {
  const [typed, setTyped] = useState<{ text: string; value: Json | undefined }>();
  return [typed && same(typed.value, value) ? typed.text : write(value), (text, value) => setTyped({ text, value })];
}

export function TextControl({ value, onChange, ...slot }: ControlProps): ReactNode {
  const TextBox = use(TextBoxContext);
  const text = asText(value);
  const multiline = ['multiline', 'textarea', 'template', 'markdown', 'code'].includes(asText(slot.schema.format)) || text.includes('\n');
  // Where there is a default, an emptied box means empty text, and not the default again.
  const emptied = slot.schema.default ? '' : undefined;
  const placeholder = value === '' ? '' : placeholderOf(slot.schema);
  return <TextBox {...slot} text={text} multiline={multiline} placeholder={placeholder} onChange={(typed) => onChange(typed || emptied)} />;
}

/** Text that is no number is passed on as text: it may be a flow tag, and otherwise the server names the fault. */
export function NumberControl({ value, onChange, ...slot }: ControlProps): ReactNode {
  const TextBox = use(TextBoxContext);
  const [text, remember] = useTyped(value, show);
  const change = (typed: string): void => {
    const parsed = tryParse(typed.trim().replace(/^(-?)\./, '$10.'));
    const next = isNumber(parsed) ? parsed : typed.trim() ? typed : undefined;
    remember(typed, next);
    onChange(next);
  };
  const fault = typeof value === 'string' ? t.form.notNumber : undefined;
  return <TextBox {...slot} syntax="number" text={text} fault={fault} placeholder={placeholderOf(slot.schema)} onChange={change} />;
}

export function JsonControl({ value, onChange, ...slot }: ControlProps): ReactNode {
  const TextBox = use(TextBoxContext);
  const [text, remember] = useTyped(value, (shown) => (shown === undefined ? '' : pretty(shown)));
  const [faulty, setFaulty] = useState<string>();
  const change = (typed: string): void => {
    const parsed = tryParse(typed);
    const isValue = parsed !== undefined || !typed.trim();
    setFaulty(isValue ? undefined : typed);
    remember(typed, isValue ? parsed : value);
    if (isValue) onChange(parsed);
  };
  const fault = faulty === text ? t.form.notJson : undefined;
  return (
    <>
      <TextBox {...slot} syntax="json" multiline={slot.path.length < 2 || text.includes('\n')} text={text} fault={fault} invalid={slot.invalid || !!fault} placeholder={placeholderOf(slot.schema)} onChange={change} />
      {fault && (
        <p className="field-problem" data-tone="danger">
          {fault}
        </p>
      )}
    </>
  );
}

export function BooleanControl({ id, describedBy, schema, value, onChange }: ControlProps): ReactNode {
  return <input id={id} type="checkbox" aria-describedby={describedBy} checked={(value ?? schema.default) === true} onChange={(event) => onChange(event.target.checked)} />;
}

export function choicesOf(schema: JsonObject): { value: Json; label: string }[] {
  const titled = asList(schema.oneOf).filter((choice) => at(choice, 'const') !== undefined);
  return [
    ...asList(schema.enum).map((value) => ({ value, label: /^[a-z][a-z_]*$/.test(show(value)) ? inWords(show(value)) : show(value) })),
    ...titled.map((choice) => ({ value: at(choice, 'const') ?? null, label: show(at(choice, 'title') ?? at(choice, 'const')) })),
  ];
}

export function ChoiceControl({ id, label, describedBy, required, invalid, schema, value, onChange }: ControlProps): ReactNode {
  const current = value ?? schema.default;
  const choices = choicesOf(schema);
  if (current !== undefined && !choices.some((choice) => same(choice.value, current))) choices.push({ value: current, label: show(current) });
  const chosen = choices.findIndex((choice) => same(choice.value, current));
  return (
    <select
      {...{ id, required }}
      className="input"
      aria-label={label}
      aria-describedby={describedBy}
      aria-invalid={invalid}
      value={chosen < 0 ? '' : chosen}
      onChange={({ target }) => onChange(target.value ? choices[Number(target.value)]?.value : undefined)}
    >
      {schema.default === undefined && <option value="">{t.form.unset}</option>}
      {choices.map((choice, i) => (
        <option key={i} value={i}>
          {choice.label || t.form.unset}
        </option>
      ))}
    </select>
  );
}
