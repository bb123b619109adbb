import { base } from '../app/base';
import { asList, asObject, asText, parse, stringify, tryParse, type JsonObject } from '../json';
import type { Problem } from '../model/problems';
import { t } from '../wording';

const apiRoot = `${base}/api/v1`;

/** A request that was refused, or, with status 0, never answered. */
export class ApiError extends Error {
  /** Such as "STALE_REVISION". */
  readonly code: string;
  readonly problems: Problem[];

  constructor(
    readonly status: number,
    body: JsonObject = {},
  ) {
    super(status === 0 ? t.states.offline : body.error_code === 'UNAUTHENTICATED' ? t.states.signedOut : asText(body.error) || t.states.refused(status));
    this.code = asText(body.error_code);
    this.problems = asList(body.details) as unknown as Problem[];
  }

  /** Whether the same request may succeed later. */
  get mayPass(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** Fires "signed-out" whenever the server answers 401. */
export const apiEvents = new EventTarget();

export interface RequestOptions {
  path?: Record<string, string | number>;
  query?: Record<string, unknown>;
  body?: unknown;
  signal?: AbortSignal;
}

/** Fills in a route such as "/runs/{id}". */
export function urlOf(route: string, { path = {}, query = {} }: RequestOptions = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return apiRoot + route.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(path[name] ?? '')) + (search && `?${search}`);
}

/** Gives a response that is no refusal, unread. A body that is a file is sent as it is, and any other as JSON. */
export async function respond(method: string, route: string, options: RequestOptions = {}): Promise<Response> {
  const { body, signal } = options;
  const content = body === undefined || body instanceof Blob ? { body } : { body: stringify(body), headers: { 'Content-Type': 'application/json' } };
  const response = await arrived(fetch(urlOf(route, options), { method, signal, ...content }), signal);
  if (response.status === 401) apiEvents.dispatchEvent(new Event('signed-out'));
  if (!response.ok) throw new ApiError(response.status, asObject(tryParse(await arrived(response.text(), signal))));
  return response;
}

export async function request(method: string, route: string, options: RequestOptions = {}): Promise<unknown> {
  const text = await arrived((await respond(method, route, options)).text(), options.signal);
  return text ? parse(text) : undefined;
}

async function arrived<T>(coming: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  try {
    return await coming;
  } catch (error) {
    throw signal?.aborted ? error : new ApiError(0);
  }
}
