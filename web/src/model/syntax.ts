// Enough of the languages to colour them and to find what they refer to. Only the server parses them.

export type Engine = 'twig' | 'expression_language' | 'property_path' | 'jsonpath';

export interface Token {
  from: number;
  to: number;
  kind: 'text' | 'number' | 'word' | 'function' | 'variable' | 'key' | 'delimiter' | 'comment' | 'tag';
}

const quoted = String.raw`"(?:[^"\\]|\\.)*"`;
const step = String.raw`\.[^\s.[\]{}"|()]+|\.${quoted}|\[\d+\]|\[${quoted}\]`;
const reference = new RegExp(String.raw`\$\{\{\s*(?:secrets|vars)\.[\w.-]+\s*\}\}|\{\{\s*(${quoted}|inputs|run|item)((?:${step})*)\s*\}\}`, 'g');

export const quote = (name: string): string => `"${name.replace(/["\\]/g, '\\$&')}"`;
const unquote = (text: string): string => (text.startsWith('"') ? text.slice(1, -1).replace(/\\(.)/g, '$1') : text);

export const tagStep = (key: string): string => (/^[^\s.[\]{}"|()]+$/.test(key) ? `.${key}` : `[${quote(key)}]`);

export interface Tag {
  /** As written: a name in quotes, or "inputs", "run" or "item". */
  root: string;
  /** The id or label in the quotes. */
  node?: string;
  path: string[];
}

function readTag(root: string, steps: string): Tag {
  const path = [...steps.matchAll(new RegExp(step, 'g'))].map(([text]) => unquote(text.startsWith('[') ? text.slice(1, -1) : text.slice(1)));
  return { root, node: root.startsWith('"') ? unquote(root) : undefined, path };
}

export const tagsIn = (text: string): Tag[] => [...text.matchAll(reference)].flatMap(([, root, steps]) => (root ? [readTag(root, steps ?? '')] : []));

/** Replaces each flow tag for which `change` gives another. */
export function rewriteTags(text: string, change: (tag: Tag) => Tag | undefined): string {
  return text.replace(reference, (whole, root: string | undefined, steps: string) => {
    const changed = root && change(readTag(root, steps));
    return changed ? `{{ ${changed.root}${changed.path.map(tagStep).join('')} }}` : whole;
  });
}

/** The tag that is being typed at the end of a text: what is complete of it, and the word begun. */
export function openTag(text: string): { tag?: Tag; typed: string } | undefined {
  const inPath = new RegExp(String.raw`(?<!\$)\{\{\s*(${quoted}|inputs|run|item)((?:${step})*)\.([^\s.[\]{}"|()]*)$`).exec(text);
  if (inPath) return { tag: readTag(inPath[1] ?? '', inPath[2] ?? ''), typed: inPath[3] ?? '' };
  const atRoot = /(?<!\$)\{\{\s*("[^"{}]*|\w*)$/.exec(text);
  return atRoot ? { typed: atRoot[1] ?? '' } : undefined;
}

export function tagTokens(text: string, withFlowTags: boolean): Token[] {
  return [...text.matchAll(reference)]
    .filter(([, root]) => withFlowTags || !root)
    .map((match) => ({ from: match.index, to: match.index + match[0].length, kind: 'tag' }));
}

const words = new Set(
  `and or xor not in is matches contains starts ends with true false null none if else elseif endif for endfor set endset apply endapply
  macro endmacro autoescape endautoescape verbatim endverbatim endwith block endblock import from as do defined empty`.split(/\s+/),
);
const lexeme = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|\d+(?:\.\d+)?|[A-Za-z_]\w*/g;

function codeTokens(text: string, offset = 0): Token[] {
  return [...text.matchAll(lexeme)].map(({ 0: word, index }) => {
    const [before, after] = [text.slice(Math.max(0, index - 3), index), text.slice(index + word.length, index + word.length + 3)];
    let kind: Token['kind'] = 'variable';
    if (/^["']/.test(word)) kind = 'text';
    else if (/^\d/.test(word)) kind = 'number';
    else if (/(?<!\.)\.$/.test(before) || (/[{,]\s*$/.test(before) && after.startsWith(':'))) kind = 'key';
    else if (words.has(word)) kind = 'word';
    else if (after.startsWith('(') || /(?<!\|)\|\s?$/.test(before)) kind = 'function';
    return { from: offset + index, to: offset + index + word.length, kind };
  });
}

export function tokensOf(text: string, engine: Engine): Token[] {
  if (engine !== 'twig') return codeTokens(text);
  return [...text.matchAll(/\{#[^]*?(?:#\}|$)|(?<!\$)(\{[{%])([^]*?)([%}]\}|$)/g)].flatMap(({ 0: whole, 1: open, 2: code = '', 3: close, index }): Token[] => {
    const end = index + whole.length;
    if (!open) return [{ from: index, to: end, kind: 'comment' }];
    const closing: Token[] = close ? [{ from: end - 2, to: end, kind: 'delimiter' }] : [];
    return [{ from: index, to: index + 2, kind: 'delimiter' }, ...codeTokens(code, index + 2), ...closing];
  });
}

export function renameVariable(text: string, engine: Engine, from: string, to: string): string {
  const isRoot = (token: Token): boolean => (engine === 'jsonpath' && text.startsWith('$') ? text.slice(0, token.from) === '$.' : token.kind === 'variable');
  return tokensOf(text, engine)
    .filter((token) => isRoot(token) && text.slice(token.from, token.to) === from)
    .reduceRight((result, token) => result.slice(0, token.from) + to + result.slice(token.to), text);
}

/** The fixed steps that follow each mention of a variable, such as `lines` and `0` in `order.lines[0]|upper`. A method is no step. */
export function pathsFrom(text: string, variable: string): string[][] {
  const mentions = Array.from({ length: text.length }, (_, i) => i).flatMap((i) => (text.startsWith(variable, i) ? [text.slice(i + variable.length)] : []));
  return mentions
    .filter((rest) => !/^\w/.test(rest))
    .map((rest) => [...rest.matchAll(/\??\.([\p{L}\p{N}_]+)(?![\p{L}\p{N}_]|\s*\()|\[(\d+)\]|\['(\w*)'\]|\["(\w*)"\]/guy)].map((found) => found.slice(1).join('')));
}

/** The path that is being typed at the end of an expression, such as `order.lines[0].pr`. */
export function openPath(text: string, engine: Engine): { path: string[]; typed: string } | undefined {
  if (engine === 'twig' && !/\{[{%](?:(?![%}]\})[^])*$/.test(text)) return undefined;
  const last = tokensOf(text, engine).at(-1);
  if (last?.to === text.length && ['text', 'number', 'function'].includes(last.kind)) return undefined;
  const [, steps = '', typed = ''] = /((?:(?:\$|\w+)(?:\[(?:\d+|\*|'[^']*'|"[^"]*")\])*\??\.)*)(\w*)$/.exec(text.slice(-500)) ?? [];
  const path = [...steps.matchAll(/'([^']*)'|"([^"]*)"|\w+|\*/g)].map(([word, single, double]) => single ?? double ?? word.replace('*', '0'));
  return { path, typed };
}
