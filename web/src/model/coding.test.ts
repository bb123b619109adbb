import { expect, test } from 'vitest';
import { filesOfPatch } from './patch';
import { withEntries } from './transcript';

test('a patch is split by file, and content that looks like a heading stays content', () => {
  const patch = ['diff --git a/a b/a', 'index 1..2', '--- a/a', '+++ b/a', '@@ -7,2 +7,2 @@', ' same', '--- gone', '+++ diff --git a/x b/x', 'diff --git a/b b/b', 'deleted file mode 100644', 'diff --git a/b b/b', 'new file mode 120000', ''].join('\n');
  expect(filesOfPatch(patch).map((lines) => lines.map(({ kind, before, after }) => [kind, before, after].join()))).toEqual([
    ['note,,', 'same,7,7', 'removed,8,', 'added,,8'],
    ['note,,', 'note,,'],
  ]);
});

test('a transcript joins text, and updates a call within its turn only', () => {
  const call = (status: string, more = {}) => ({ kind: 'tool', text: 'Write', data: { id: '1', status, ...more } });
  const first = withEntries([], [{ kind: 'message', text: 'He' }, { kind: 'message', text: 'llo' }, call('pending', { input: 'a' })]);
  expect(withEntries(first, [call('completed'), { kind: 'prompt', data: {} }, call('pending')])).toEqual([{ kind: 'message', text: 'Hello' }, call('completed', { input: 'a' }), { kind: 'prompt', data: {} }, call('pending')]);
});
