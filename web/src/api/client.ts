// The API, typed by schema.d.ts, which `npm run types` makes from docs/openapi.json.
import type { Json } from '../json';
import { request } from './request';
import type { components, paths } from './schema';

/** What the schema leaves open is JSON, with its digits and order kept. */
type Typed<T> = unknown extends T ? Json : T extends readonly (infer Item)[] ? Typed<Item>[] : T extends object ? (string extends keyof T ? Open<T> : { [Key in keyof T]: Typed<T[Key]> }) : T;
type Open<T> = { readonly [key: string]: Typed<T[keyof T]> | undefined };

/** A named type of the API, such as `Schema<'Run'>`. */
export type Schema<Name extends keyof components['schemas']> = Typed<components['schemas'][Name]>;

type Method = 'get' | 'post' | 'put' | 'patch' | 'delete';
type Operations<M extends Method> = { [Path in keyof paths as paths[Path][M] extends object ? (Path extends `/api/v1${infer Route}` ? Route : never) : never]: paths[Path][M] };
type Content<T> = T extends { content: { 'application/json': infer Body } } ? Typed<Body> : undefined;

type Options<Op> = (Op extends { parameters: infer P } ? Pick<P, keyof P & ('path' | 'query')> : never) &
  (Op extends { requestBody: infer Body } ? { body: Content<Body> } : Op extends { requestBody?: infer Body } ? { body?: Content<Body> } : never) & { signal?: AbortSignal };
type Answer<Op> = Op extends { responses: infer R } ? Content<R[Exclude<keyof R, 'default'>]> : never;

type Caller<Ops> = <Route extends keyof Ops>(route: Route, ...options: object extends Options<Ops[Route]> ? [Options<Ops[Route]>?] : [Options<Ops[Route]>]) => Promise<Answer<Ops[Route]>>;

const caller = <M extends Method>(method: M): Caller<Operations<M>> => request.bind(null, method.toUpperCase()) as Caller<Operations<M>>;

/** For example `api.get('/runs/{id}', { path: { id } })`. A refusal is thrown as an `ApiError`. */
export const api = { get: caller('get'), post: caller('post'), put: caller('put'), patch: caller('patch'), delete: caller('delete') };
