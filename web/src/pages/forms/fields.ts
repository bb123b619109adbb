// A form's JSON Schema, as the list of fields that its builder edits.
import { isRequired, propertiesOf, titleOf, typeOf } from '../../form/schema';
import { asList, asText, at, entriesOf, objectOf, withKey, type Json, type JsonObject } from '../../json';

export interface FormField {
  /** Stays the same through renames and moves. */
  id: string;
  key: string;
  /** Until it is saved or named by hand, a new field's key follows its label. */
  followsLabel: boolean;
  required: boolean;
  /** Keywords that the builder has no control for are kept. */
  schema: JsonObject;
}

const shapes = {
  text: { type: 'string' },
  multiline: { type: 'string', format: 'multiline' },
  email: { type: 'string', format: 'email' },
  url: { type: 'string', format: 'uri' },
  date: { type: 'string', format: 'date' },
  integer: { type: 'integer' },
  number: { type: 'number' },
  boolean: { type: 'boolean' },
  choice: { type: 'string' },
  choices: { type: 'array', uniqueItems: true },
  other: {},
} satisfies Record<string, JsonObject>;

export type Kind = keyof typeof shapes;

export const optionsOf = (schema: JsonObject): Json[] => asList(schema.enum ?? at(schema, 'items', 'enum'));

export function kindOf(schema: JsonObject): Kind {
  if (schema.oneOf || optionsOf(schema).some((option) => typeof option !== 'string')) return 'other';
  if (schema.enum) return 'choice';
  if (at(schema, 'items', 'enum')) return 'choices';
  const fits = ([, shape]: [string, JsonObject]): boolean => shape.type === typeOf(schema) && shape.format === schema.format && shape.type !== 'array';
  return (Object.entries(shapes).find(fits)?.[0] ?? 'other') as Kind;
}

export function withOptions(schema: JsonObject, options: Json[]): JsonObject {
  return typeOf(schema) === 'array' ? withKey(schema, 'items', { type: 'string', enum: options }) : withKey(schema, 'enum', options);
}

/** Drops what made sense only for the old type. */
export function withKind(schema: JsonObject, kind: Kind): JsonObject {
  const reshaped = objectOf([...entriesOf(schema).filter(([keyword]) => ['title', 'description', 'readOnly'].includes(keyword)), ...entriesOf(shapes[kind])]);
  return kind === 'choice' || kind === 'choices' ? withOptions(reshaped, optionsOf(schema)) : reshaped;
}

export const keyFor = (label: string): string => (label.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join('_').slice(0, 64);

let made = 0;

export const newField = (label: string): FormField => ({ id: `new ${made++}`, key: keyFor(label), followsLabel: true, required: false, schema: { type: 'string', title: label } });

export const fieldsOf = (schema: JsonObject): FormField[] =>
  propertiesOf(schema).map(([key, property]) => ({ id: key, key, followsLabel: false, required: isRequired(schema, key), schema: property }));

export function withFields(schema: JsonObject, fields: FormField[]): JsonObject {
  const required = fields.filter((field) => field.required).map(({ key }) => key);
  return withKey(withKey(schema, 'properties', objectOf(fields.map(({ key, schema: property }) => [key, property]))), 'required', required);
}

export const labelOf = ({ key, schema }: FormField): string => titleOf(key, schema);

export const linesOf = (text: string): string[] => [...new Set(text.split('\n').map((line) => line.trim()))].filter(Boolean);

export const asLines = (values: Json[]): string => values.map(asText).join('\n');
