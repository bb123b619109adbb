import { useState, type ComponentType, type ReactNode } from 'react';
import { isObject, stringify, tryParse, type Json, type JsonObject } from '../json';
import { t } from '../wording';
import { ListControl, MapControl, ObjectControl } from './collections';
import type { ControlProps } from './context';
import { FileControl } from './FileControl';
import { BooleanControl, ChoiceControl, choicesOf, JsonControl, NumberControl, TextControl } from './scalars';
import { fits, typeOf } from './schema';

function plainControl(schema: JsonObject, value: Json | undefined): ComponentType<ControlProps> {
  if (schema['x-upload'] === true) return FileControl;
  if (choicesOf(schema).length > 0) return ChoiceControl;
  if (!fits(schema, value)) return typeof value === 'string' ? TextControl : JsonControl;
  switch (typeOf(schema)) {
    case 'boolean':
      return BooleanControl;
    case 'number':
    case 'integer':
      return NumberControl;
    case 'array':
      return isObject(schema.items) ? ListControl : JsonControl;
    case 'object':
      return isObject(schema.properties) ? ObjectControl : MapControl;
    default:
      return TextControl;
  }
}

/** The control that suits a schema and its value. Where the value may have any shape, JSON is a click away. */
export function Control(props: ControlProps): ReactNode {
  const { schema, value, label, onChange } = props;
  const Suited = plainControl(schema, value);
  // Once typed in, JSON stays JSON, whatever it passes through on the way.
  const [staysJson, setStaysJson] = useState(false);
  const isJson = staysJson || Suited === JsonControl;
  const isAny = typeOf(schema) === '';
  const hasChoice = Suited !== ChoiceControl && Suited !== FileControl && (isAny || (typeOf(schema) === 'object' && !isObject(schema.properties)));

  const toggle = (): void => {
    setStaysJson(!isJson);
    if (!isAny || value === undefined) return;
    if (!isJson && typeof value === 'string') onChange(tryParse(value) ?? value);
    if (isJson && typeof value !== 'string') onChange(stringify(value));
  };
  const typeJson = (next: Json | undefined): void => {
    setStaysJson(true);
    onChange(next);
  };
  const control = isJson ? <JsonControl {...props} onChange={typeJson} /> : <Suited {...props} />;
  if (!hasChoice) return control;
  return (
    <div className="with-mode">
      <div className="stack tight grow">{control}</div>
      <button type="button" className="mode" aria-pressed={isJson} aria-label={t.form.asJson(label)} title={t.form.asJson(label)} onClick={toggle}>
        {t.form.json}
      </button>
    </div>
  );
}
