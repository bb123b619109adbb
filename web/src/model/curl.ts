// Reads a curl command as the settings of an HTTP request.
import { split } from 'shlex';
import { at, stringify, withKey, type JsonObject } from '../json';
import { t } from '../wording';

const words = t.curl;

interface SignIn {
  kind: 'bearer' | 'basic' | 'header';
  secret: string;
  username?: string;
  parameter?: string;
}

export interface CurlRequest {
  /** A setting that is `undefined` is to be unset. */
  settings: JsonObject;
  /** It is kept out of the settings, which anybody who sees the workflow can read. */
  signIn?: SignIn & { part: string };
  /** What did not carry over. */
  notes: string[];
}

export const isCurl = (text: string): boolean => /^\s*(\$\s+)?curl(\.exe)?\s/.test(text);

const longNames: Record<string, string> = {
  X: 'request', H: 'header', d: 'data', F: 'form', u: 'user', G: 'get', I: 'head', A: 'user-agent', e: 'referer', b: 'cookie', m: 'max-time', x: 'proxy', T: 'upload-file',
  o: 'output', O: 'remote-name', w: 'write-out', L: 'location', s: 'silent', S: 'show-error', v: 'verbose', i: 'include', f: 'fail', g: 'globoff', N: 'no-buffer', k: 'insecure',
};
/** These change only what curl prints, or ask for what the node does anyway. */
const needless = ['location', 'silent', 'show-error', 'verbose', 'include', 'fail', 'fail-with-body', 'globoff', 'no-buffer', 'compressed', 'http1.1', 'http2', 'no-progress-meter', 'basic', 'write-out'];
const withoutValue = [...needless.filter((name) => name !== 'write-out'), 'get', 'head', 'remote-name', 'insecure'];
const methods = ['GET', 'POST', 'PUT', 'DELETE', 'PATCH', 'HEAD', 'OPTIONS'];
const secretHeader = /^(authorization|cookie|private-token|.*api[-_]?key|.*(auth|access)-token)$/i;

function wordsOf(command: string): string[] {
  if (/\^"|\^\r?\n/.test(command)) throw new Error(words.forWindows);
  try {
    const all = split(command.trim().replace(/^\$\s+/, '').replace(/\\[ \t]*\r?\n/g, '\\\n'));
    const end = all.findIndex((word) => ['|', '>', '&&', ';'].includes(word));
    return all.slice(1, end < 0 ? undefined : end);
  } catch {
    throw new Error(words.unclosed);
  }
}

/** Gives each option by its long name, with its value. A bare word is the option "url". */
function optionsOf(rest: string[]): [name: string, value: string][] {
  const options: [string, string][] = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (!/^-./.test(word)) {
      options.push(['url', word]);
      continue;
    }
    const isLong = word.startsWith('--');
    const [name, joined] = isLong ? [word.slice(2), ''] : [longNames[word.charAt(1)], word.slice(2)];
    if (!name) throw new Error(words.unknownOption(word.slice(0, 2)));
    const value = withoutValue.includes(name) ? '' : joined || rest.shift();
    if (value === undefined) throw new Error(name in readers ? words.noValue(word) : words.unknownOption(word));
    if (withoutValue.includes(name) && joined) rest.unshift(`-${joined}`);
    options.push([name, value]);
  }
  return options;
}

function cut(text: string, separator: string): [before: string, after: string] {
  const place = text.indexOf(separator);
  return place < 0 ? [text, ''] : [text.slice(0, place), text.slice(place + 1)];
}

/** A name that comes again makes a list. */
function appended(fields: JsonObject, name: string, value: string): JsonObject {
  const before = at(fields, name);
  return withKey(fields, name, before === undefined ? value : [before, value].flat());
}

class Reading {
  urls: string[] = [];
  data: string[] = [];
  query: string[] = [];
  notes: string[] = [];
  headers: JsonObject = {};
  parts?: JsonObject;
  other: Record<string, string | number> = {};
  method?: string;
  impliedMethod?: string;
  isJson = false;
  isGet = false;
  signIn?: CurlRequest['signIn'];

  secret(part: string, signIn: SignIn): void {
    if (this.signIn) this.notes.push(words.secretLeftOut(part));
    else this.signIn = { ...signIn, part };
  }

  user(part: string, text: string): void {
    const [username, secret] = cut(text, ':');
    this.secret(part, { kind: 'basic', username, secret });
  }

  header(name: string, value: string): void {
    const token = /^authorization$/i.test(name) && /^bearer\s+(.*)/i.exec(value)?.[1];
    if (token) this.secret(name, { kind: 'bearer', secret: token });
    else if (secretHeader.test(name)) this.secret(name, { kind: 'header', parameter: name, secret: value });
    else if (!/^(content-length|accept-encoding)$/i.test(name)) this.headers = appended(this.headers, name, value);
  }

  file(name: string, method: string): void {
    this.notes.push(words.fileLeftOut(name));
    [this.other.body_type, this.impliedMethod] = ['file', method];
  }

  part(text: string, mayBeFile: boolean): void {
    const [name, value] = cut(text, '=');
    const isFile = mayBeFile && /^[@<]/.test(value);
    if (isFile) this.notes.push(words.fileLeftOut(cut(value.slice(1), ';')[0]));
    this.parts = appended(this.parts ?? {}, name, isFile ? '' : mayBeFile ? value.replace(/^"(.*)"$/s, '$1') : value);
  }

  has(header: string): boolean {
    return Object.keys(this.headers).some((name) => name.toLowerCase() === header.toLowerCase());
  }
}

function encoded(text: string): string {
  const [name, value] = text.includes('=') ? cut(text, '=') : ['', text];
  return (name && `${name}=`) + encodeURIComponent(value);
}

const data = (r: Reading, text: string): unknown => (text.startsWith('@') ? r.file(text.slice(1), 'POST') : r.data.push(text));
const leftOut = (option: string) => (r: Reading) => r.notes.push(words.leftOut(option));

const readers: Record<string, (r: Reading, value: string) => unknown> = {
  url: (r, url) => r.urls.push(url),
  request: (r, method) => (r.method = method.toUpperCase()),
  head: (r) => (r.method = 'HEAD'),
  get: (r) => (r.isGet = true),
  header: (r, line) => r.header(cut(line, ':')[0].trim().replace(/;$/, ''), cut(line, ':')[1].trim()),
  'user-agent': (r, text) => r.header('User-Agent', text),
  referer: (r, text) => r.header('Referer', text),
  cookie: (r, text) => r.header('Cookie', text),
  user: (r, text) => r.user('--user', text),
  'oauth2-bearer': (r, secret) => r.secret('--oauth2-bearer', { kind: 'bearer', secret }),
  ...{ data, 'data-ascii': data, 'data-binary': data },
  'data-raw': (r, text) => r.data.push(text),
  'data-urlencode': (r, text) => (/^[^=]*@/.test(text) ? r.notes.push(words.fileLeftOut(cut(text, '@')[1])) : r.data.push(encoded(text))),
  'url-query': (r, text) => r.query.push(encoded(text)),
  json: (r, text) => [(r.isJson = true), data(r, text)],
  form: (r, text) => r.part(text, true),
  'form-string': (r, text) => r.part(text, false),
  'upload-file': (r, name) => r.file(name, 'PUT'),
  output: (r) => (r.other.response_type = 'file'),
  'remote-name': (r) => (r.other.response_type = 'file'),
  'max-time': (r, seconds) => (r.other.timeout = Math.ceil(Number(seconds)) || seconds),
  retry: (r, times) => (r.other.maxRetries = Number(times) || times),
  proxy: (r, address) => (address.includes('@') ? r.notes.push(words.secretLeftOut('--proxy')) : (r.other.proxy = withScheme(address))),
  ...Object.fromEntries(['insecure', 'cacert', 'connect-timeout'].map((name) => [name, leftOut(`--${name}`)])),
  ...Object.fromEntries(needless.map((name) => [name, () => undefined])),
};

const withScheme = (address: string): string => (address.includes('://') || address.startsWith('$') ? address : `http://${address}`);

/** It throws an error that says why a command cannot be read. */
export function readCurl(command: string): CurlRequest {
  const r = new Reading();
  for (const [name, value] of optionsOf(wordsOf(command))) {
    if (!Object.hasOwn(readers, name)) throw new Error(words.unknownOption(`--${name}`));
    readers[name]?.(r, value);
  }
  const [typed] = r.urls;
  if (!typed || r.urls.length > 1) throw new Error(typed ? words.manyUrls : words.noUrl);
  const address = withScheme(typed).replace(/^(\w+:\/\/)([^/?#]*)@/, (_, scheme: string, user: string) => {
    r.user(words.urlPassword, decodeURIComponent(user));
    return scheme;
  });
  const query = [...r.query, ...(r.isGet ? r.data.splice(0) : [])].join('&');
  const body = r.parts ?? (r.data.length > 0 ? r.data.join(r.isJson ? '' : '&') : undefined);
  const method = r.method ?? r.impliedMethod ?? (body === undefined ? 'GET' : 'POST');
  if (!methods.includes(method)) throw new Error(words.unknownMethod(method));

  const implied = r.isJson ? { 'Content-Type': 'application/json', Accept: 'application/json' } : r.data.length > 0 ? { 'Content-Type': 'application/x-www-form-urlencoded' } : {};
  for (const [name, value] of Object.entries(implied)) if (!r.has(name)) r.header(name, value);
  const url = query ? `${cut(address, '#')[0]}${address.includes('?') ? '&' : '?'}${query}` : address;
  const settings: JsonObject = { url, method, query: undefined, headers: r.headers, body, body_type: r.parts && 'multipart', response_type: undefined, ...r.other };
  if (/\$\{?[A-Z_]{2}/.test(stringify(settings))) r.notes.push(words.variables);
  return { settings, signIn: r.signIn, notes: r.notes };
}
