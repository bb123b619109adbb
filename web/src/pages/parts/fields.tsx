import { useId, useState, type ComponentProps, type ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { Field } from '../../form/Field';
import { Icon } from '../../ui';

export interface Bound<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

/** A form's values, and a function that ties a field to one of them. */
export function useForm<Values extends object>(initial: Values): [Values, <Key extends keyof Values>(key: Key) => Bound<Values[Key]>] {
  const [values, setValues] = useState(initial);
  return [values, (key) => ({ value: values[key], onChange: (value) => setValues((before) => ({ ...before, [key]: value })) })];
}

/** Filters live in the address, so that Back and a shared link keep them. */
export function useFilters(): { filter: (name: string) => Bound<string>; key: string; clear: () => void } {
  const [search, setSearch] = useSearchParams();
  const set = (name: string, value: string): void => setSearch([...search].filter(([other]) => other !== name).concat(value ? [[name, value]] : []), { replace: true });
  return { filter: (name) => ({ value: search.get(name) ?? '', onChange: (value) => set(name, value) }), key: search.toString(), clear: () => setSearch({}) };
}

interface Labelled {
  label: string;
  hint?: string;
}

type TextFieldProps = Labelled & Bound<string> & Omit<ComponentProps<'input'>, 'value' | 'onChange'> & { rows?: number };

export function TextField({ label, hint, value, onChange, rows, ...input }: TextFieldProps): ReactNode {
  const shared = { className: 'input', value, autoComplete: 'off', onChange: (event: { target: { value: string } }) => onChange(event.target.value) };
  return (
    <Field label={label} description={hint}>
      {({ id, describedBy }) =>
        rows ? (
          <textarea {...shared} id={id} aria-describedby={describedBy} rows={rows} spellCheck={false} required={input.required} placeholder={input.placeholder} />
        ) : (
          <input {...shared} id={id} aria-describedby={describedBy} {...input} />
        )
      }
    </Field>
  );
}

/** `options` are values with their labels. A value that is not among them is still shown. */
export function SelectField({ label, hint, value, onChange, options }: Labelled & Bound<string> & { options: Iterable<readonly [string, string]> }): ReactNode {
  const labels = new Map(options);
  if (!labels.has(value)) labels.set(value, value);
  return (
    <Field label={label} description={hint}>
      {({ id, describedBy }) => (
        <select id={id} className="input" aria-describedby={describedBy} value={value} onChange={(event) => onChange(event.target.value)}>
          {[...labels].map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Check({ label, hint, value, onChange, ...input }: Labelled & Bound<boolean> & Pick<ComponentProps<'input'>, 'type' | 'name' | 'required' | 'disabled'>): ReactNode {
  return (
    <label className="choice">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} {...input} />
      <span>
        {label} {hint && <span className="muted small">{hint}</span>}
      </span>
    </label>
  );
}

interface ChoicesProps<Id> extends Labelled {
  options: (Labelled & { id: Id })[];
  boxed?: boolean;
  hideLabel?: boolean;
}

function Group({ label, hint, boxed, hideLabel, children }: Omit<ChoicesProps<unknown>, 'options'> & { children: ReactNode }): ReactNode {
  return (
    <fieldset className={boxed ? 'choices boxed' : 'choices'}>
      <legend className={hideLabel ? 'sr-only' : undefined}>{label}</legend>
      {children}
      {hint && <p className="muted small">{hint}</p>}
    </fieldset>
  );
}

export function Checks<Id>({ options, value, onChange, ...group }: ChoicesProps<Id> & Bound<Id[]>): ReactNode {
  return (
    <Group {...group}>
      {options.map(({ id, ...words }, i) => (
        <Check key={i} {...words} value={value.includes(id)} onChange={(isOn) => onChange(isOn ? [...value, id] : value.filter((other) => other !== id))} />
      ))}
    </Group>
  );
}

export function Radios<Id>({ options, value, onChange, ...group }: ChoicesProps<Id> & { value: Id | undefined; onChange: (id: Id) => void }): ReactNode {
  const name = useId();
  return (
    <Group {...group}>
      {options.map(({ id, ...words }, i) => (
        <Check key={i} {...words} required type="radio" name={name} value={value === id} onChange={() => onChange(id)} />
      ))}
    </Group>
  );
}

export function SearchBox({ label, value, onChange }: Labelled & Bound<string>): ReactNode {
  return (
    <label className="input search-box">
      <Icon name="mdi:magnify" />
      <input type="search" aria-label={label} placeholder={label} value={value} onChange={(event) => onChange(event.target.value)} />
    </label>
  );
}
