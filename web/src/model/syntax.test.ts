import { expect, test } from 'vitest';
import { openPath, openTag, renameVariable, tagsIn, tokensOf } from './syntax';

test('tags are read as the server reads them', () => {
  expect(tagsIn('{{ "a \\"b\\"".x[0]["k.y"] }} ${{ secrets.KEY }} {{ other.x }} {{inputs.city}}')).toEqual([
    { root: '"a \\"b\\""', node: 'a "b"', path: ['x', '0', 'k.y'] },
    { root: 'inputs', node: undefined, path: ['city'] },
  ]);
});

test('only the code of a template is coloured', () => {
  const text = 'if {{ a.b|upper }}{% if 1 %}{# c #}';
  expect(tokensOf(text, 'twig').map(({ from, to, kind }) => `${text.slice(from, to)} ${kind}`)).toEqual([
    '{{ delimiter', 'a variable', 'b key', 'upper function', '}} delimiter', '{% delimiter', 'if word', '1 number', '%} delimiter', '{# c #} comment',
  ]);
});

test.each([
  ['Hi {{ order.lines[0].pr', 'twig', { path: ['order', 'lines', '0'], typed: 'pr' }],
  ['Hi {{ a }} ord', 'twig', undefined],
  ["1 + order['x'].", 'expression_language', { path: ['order', 'x'], typed: '' }],
  ["'ord", 'expression_language', undefined],
  ['$.items[*].t', 'jsonpath', { path: ['items', '0'], typed: 't' }],
])('completion at the end of %s', (text, engine, open) => {
  expect(openPath(text, engine)).toEqual(open);
});

test('completion in a tag', () => {
  expect(openTag('x {{ "Fe')).toEqual({ typed: '"Fe' });
  expect(openTag('{{ "A b".json.i')).toMatchObject({ tag: { root: '"A b"', path: ['json'] }, typed: 'i' });
  expect(openTag('{{ inputs.a }} b')).toBeUndefined();
  expect(openTag('${{ sec')).toBeUndefined();
});

test.each([
  ['a {{ a ~ b.a }}', 'twig', 'a {{ z ~ b.a }}'],
  ['$.a.a', 'jsonpath', '$.z.a'],
  ['{a: a}', 'expression_language', '{a: z}'],
])('renaming the variable a in %s', (text, engine, renamed) => {
  expect(renameVariable(text, engine, 'a', 'z')).toBe(renamed);
});
