export interface PatchLine {
  kind: 'added' | 'removed' | 'same' | 'note';
  text: string;
  before?: number;
  after?: number;
}

/** Splits git's patch into its files, in order, and numbers their lines. A file whose type has changed is listed twice by git, and once here. */
export function filesOfPatch(patch: string): PatchLine[][] {
  const files: PatchLine[][] = [];
  let [heading, before, after, inHunk] = ['', 0, 0, false];
  for (const text of patch.replace(/\n$/, '').split('\n')) {
    const [hunk, lines] = [/^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(text), files.at(-1)];
    if (text.startsWith('diff --git ')) {
      if (text !== heading) files.push([]);
      [heading, inHunk] = [text, false];
    } else if (hunk) {
      [before, after, inHunk] = [Number(hunk[1]), Number(hunk[2]), true];
      lines?.push({ kind: 'note', text });
    } else if (!inHunk || text.startsWith('\\')) {
      if (!/^(index |--- |\+\+\+ )/.test(text)) lines?.push({ kind: 'note', text });
    } else if (text.startsWith('+')) lines?.push({ kind: 'added', text, after: after++ });
    else if (text.startsWith('-')) lines?.push({ kind: 'removed', text, before: before++ });
    else lines?.push({ kind: 'same', text, before: before++, after: after++ });
  }
  return files;
}
