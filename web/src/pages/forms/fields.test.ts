import { expect, test } from 'vitest';
import { asObject, parse, stringify } from '../../json';
import { fieldsOf, keyFor, kindOf, withFields, withKind } from './fields';

test('a schema goes through the builder unchanged', () => {
  const text = '{"type":"object","properties":{"z":{"type":"string","pattern":"^a"},"10":{"enum":[1,2]},"2":{"type":"integer","maximum":9007199254740993}},"required":["10"],"if":{}}';
  const schema = asObject(parse(text));
  expect(stringify(withFields(schema, fieldsOf(schema)))).toBe(text);
  expect(fieldsOf(schema).map((field) => kindOf(field.schema))).toEqual(['text', 'other', 'integer']);
});

test('a new type keeps the label and the choices', () => {
  const several = withKind({ title: 'Size', type: 'string', enum: ['S', 'M'], default: 'S' }, 'choices');
  expect(several).toEqual({ title: 'Size', type: 'array', uniqueItems: true, items: { type: 'string', enum: ['S', 'M'] } });
  expect(kindOf(several)).toBe('choices');
  expect(withKind(several, 'email')).toEqual({ title: 'Size', type: 'string', format: 'email' });
});

test('a key is made of a label in any script', () => {
  expect([' Größe (cm)? ', '名前', '…'].map(keyFor)).toEqual(['größe_cm', '名前', '']);
});
