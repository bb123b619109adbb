import { expect, test } from 'vitest';
import { at, mapTexts, parse, pretty, stringify, withKey, withPath } from '.';

test.each([
  '{"id":9007199254740993,"low":-9223372036854775808}',
  '{"z":1,"a":2,"10":3,"2":4}',
  '[1.0,1.5,1e21,-0,true,null,"",[],{}]',
  '{"__proto__":{"a":"q\\"\\\\ ,:]}"},"constructor":1}',
])('H5: %s survives reading and writing', (text) => {
  expect(stringify(parse(text))).toBe(text);
  expect(stringify(parse(pretty(parse(text))))).toBe(text);
});

test('edits keep the order of keys', () => {
  const value = parse('{"z":1,"10":{"b":"x","1":2},"2":4}');
  expect(stringify(withPath(value, ['10', '0'], 5))).toBe('{"z":1,"10":{"b":"x","1":2,"0":5},"2":4}');
  expect(stringify(withKey(value, '10', undefined))).toBe('{"z":1,"2":4}');
  expect(stringify(mapTexts(value, () => 'y'))).toBe('{"z":1,"10":{"b":"y","1":2},"2":4}');
  expect(mapTexts(value, (text) => text)).toBe(value);
});

test('a path finds only data', () => {
  expect(at(parse('{"a":[7]}'), 'a', '0')).toBe(7);
  expect(at(parse('{"a":[7]}'), 'a', 'length')).toBeUndefined();
  expect(at({}, 'constructor')).toBeUndefined();
});

test.each(['', '{a:1}', '[1,]', '01', '1 2'])('%j is refused', (text) => {
  expect(() => parse(text)).toThrow(SyntaxError);
});
