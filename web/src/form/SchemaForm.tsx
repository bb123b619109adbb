import type { ReactNode } from 'react';
import { asText, at, withKey, type JsonObject } from '../json';
import { Control } from './Control';
import { Field, type FieldProblem } from './Field';
import { fits, isRequired, propertiesOf, titleOf, typeOf } from './schema';

interface SchemaFormProps {
  /** The JSON Schema of an object. */
  schema: JsonObject;
  /** Members that the schema does not name are kept (H35). */
  value: JsonObject;
  onChange: (value: JsonObject, changed: string) => void;
  /** The fields to show, in order. The default is all. */
  only?: string[];
  problemsOf?: (name: string) => FieldProblem[];
  asideOf?: (name: string) => ReactNode;
  path?: string[];
}

/** The fields of a schema. Inside a <form>, what is required or unreadable keeps it from being sent. */
export function SchemaForm({ schema, value, onChange, only, problemsOf, asideOf, path = [] }: SchemaFormProps): ReactNode {
  const properties = new Map(propertiesOf(schema));
  return (
    <div className="fields">
      {(only ?? [...properties.keys()]).map((name) => {
        const property = properties.get(name);
        if (!property) return null;
        const label = titleOf(name, property);
        const inline = typeOf(property) === 'boolean' && !property.enum && fits(property, at(value, name));
        const required = isRequired(schema, name) && property.default === undefined;
        return (
          <Field key={name} {...{ label, inline }} required={required && path.length === 0} description={asText(property.description)} problems={problemsOf?.(name)} aside={asideOf?.(name)}>
            {(control) => (
              <Control {...control} {...{ label, required }} schema={property} path={[...path, name]} value={at(value, name)} onChange={(next) => onChange(withKey(value, name, next), name)} />
            )}
          </Field>
        );
      })}
    </div>
  );
}
