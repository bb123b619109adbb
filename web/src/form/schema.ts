import { asList, asObject, asText, at, entriesOf, isNumber, isObject, objectOf, type Json, type JsonObject } from '../json';

/** A JSON Schema's type, or the first of several that is not null (SCH-9). It is empty where any value will do. */
export function typeOf(schema: JsonObject): string {
  return asText(Array.isArray(schema.type) ? schema.type.find((type) => type !== 'null') : schema.type);
}

export const propertiesOf = (schema: JsonObject): [string, JsonObject][] =>
  entriesOf(schema.properties).map(([name, property]) => [name, asObject(property)]);

export function isRequired(schema: JsonObject, name: string): boolean {
  return asList(schema.required).includes(name) || at(schema, 'properties', name, 'required') === true;
}

/** The values that an object of this schema starts with. */
export function defaultsOf(schema: JsonObject): JsonObject {
  return objectOf(propertiesOf(schema).flatMap(([name, property]) => (property.default === undefined ? [] : [[name, property.default] as const])));
}

export function blankOf(schema: JsonObject): Json {
  const blanks: Record<string, Json> = { object: defaultsOf(schema), array: [], boolean: false, number: 0, integer: 0 };
  return schema.default ?? asList(schema.enum)[0] ?? blanks[typeOf(schema)] ?? '';
}

/** Whether the control for a schema's type can show a value without changing it. */
export function fits(schema: JsonObject, value: Json | undefined): boolean {
  if (value === undefined || value === null) return true;
  switch (typeOf(schema)) {
    case 'object': // PHP writes an empty object as [].
      return isObject(value) || (Array.isArray(value) && value.length === 0);
    case 'array':
      return Array.isArray(value);
    case 'boolean':
      return typeof value === 'boolean';
    case 'number':
    case 'integer':
      return isNumber(value) || typeof value === 'string';
    default:
      return typeof value === 'string';
  }
}

/** Turns a name such as "max_rounds" or "matchText" into words. */
export function inWords(name: string): string {
  const words = name.replace(/([a-z])([A-Z])(?=[a-z])/g, (_, a: string, b: string) => `${a} ${b.toLowerCase()}`).replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const titleOf = (name: string, schema: JsonObject): string => asText(schema.title) || inWords(name);
