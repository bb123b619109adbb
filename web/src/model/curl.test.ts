import { expect, test } from 'vitest';
import { isCurl, readCurl } from './curl';

const form = { 'Content-Type': 'application/x-www-form-urlencoded' };

test.each([
  ['curl example.com/a', { url: 'http://example.com/a', method: 'GET', headers: {} }],
  ['$ curl -sSL -XDELETE "https://a.example/1" | jq .', { url: 'https://a.example/1', method: 'DELETE', headers: {} }],
  ['curl https://a.example \\ \r\n  -d a=1 \\\r\n  --data-urlencode "b=x y&z"', { url: 'https://a.example', method: 'POST', headers: form, body: 'a=1&b=x%20y%26z' }],
  ['curl -G https://a.example/?x=1 -d q=2', { url: 'https://a.example/?x=1&q=2', method: 'GET', headers: {} }],
  [
    String.raw`curl 'https://a.example' -H 'content-type: application/json' -H 'X-Tag: a' -H 'X-Tag: b:c' --data-raw $'{"id":9007199254740993,"t":"it\'s"}' --compressed`,
    { url: 'https://a.example', method: 'POST', headers: { 'content-type': 'application/json', 'X-Tag': ['a', 'b:c'] }, body: `{"id":9007199254740993,"t":"it's"}` },
  ],
  [`curl --json '{}' --url https://a.example -m 2.5 -o x.pdf`, { url: 'https://a.example', method: 'POST', headers: { 'Content-Type': 'application/json', Accept: 'application/json' }, body: '{}', timeout: 3, response_type: 'file' }],
  [`curl https://a.example --form 'title="A b"' --form-string at=@home`, { url: 'https://a.example', method: 'POST', headers: {}, body: { title: 'A b', at: '@home' }, body_type: 'multipart' }],
])('%s', (command, settings) => {
  expect(isCurl(command)).toBe(true);
  expect(readCurl(command)).toEqual({ settings, notes: [] });
});

test.each([
  ['-H "Authorization: Bearer hush"', { kind: 'bearer', secret: 'hush' }],
  ['-u ada:hush:1', { kind: 'basic', username: 'ada', secret: 'hush:1' }],
  ['-H "X-Api-Key: hush" -b session=hush', { kind: 'header', parameter: 'X-Api-Key', secret: 'hush' }],
])('a secret stays out of the settings: %s', (options, signIn) => {
  const read = readCurl(`curl https://a.example ${options}`);
  expect(read.signIn).toMatchObject(signIn);
  expect(JSON.stringify([read.settings, read.notes])).not.toContain('hush');
});

test('what does not carry over is named', () => {
  const { notes } = readCurl('curl -k https://a.example/$ACCOUNT -F "upload=@a.pdf;type=application/pdf"');
  expect(notes).toEqual([expect.stringContaining('--insecure'), expect.stringContaining('a.pdf was'), expect.stringContaining('variables')]);
});

test.each([
  ['curl "https://a.example', 'quote'],
  ['curl -s ', 'no URL'],
  ['curl https://a.example -H', '-H has no value'],
  ['curl --aws-sigv4 x https://a.example', 'nothing like --aws-sigv4'],
  ['curl https://a.example -H X-A: b', 'more than one URL'],
  ['curl -X PURGE https://a.example', 'PURGE'],
  ['curl ^"https://a.example^" ^\n -H ^"a: b^"', 'for bash'],
])('%s is refused', (command, reason) => expect(() => readCurl(command)).toThrow(reason));
