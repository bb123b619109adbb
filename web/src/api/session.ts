import { create } from 'zustand';
import { base } from '../app/base';
import { api, type Schema } from './client';
import { queries } from './queries';
import { apiEvents } from './request';

export type Session = Schema<'Session'>;

/** What the console offers, each with the permissions of which any one allows it. The server has the last word. */
const abilities = {
  viewWorkflows: ['view flowdrop_workflow'],
  create: ['create flowdrop_workflow'],
  edit: ['edit flowdrop_workflow'],
  publish: ['publish flowdrop_workflow'],
  delete: ['delete flowdrop_workflow'],
  launch: ['execute flowdrop_workflow'],
  viewTriggers: ['view flowdrop triggers', 'administer flowdrop triggers'],
  triggers: ['administer flowdrop triggers'],
  viewRuns: ['view any flowdrop_pipeline', 'view own flowdrop_pipeline'],
  viewNames: ['administer users', 'edit flowdrop_workflow', 'view any flowdrop_pipeline'],
  answer: ['resolve any flowdrop interrupts', 'resolve own flowdrop interrupts'],
  viewSessions: ['view any flowdrop_session', 'view own flowdrop_session', 'administer flowdrop_session'],
  chat: ['execute session workflow', 'administer flowdrop_session'],
  deleteSessions: ['delete any flowdrop_session', 'delete own flowdrop_session', 'administer flowdrop_session'],
  viewMemory: ['view memory', 'edit memory'],
  editMemory: ['edit memory'],
  forms: ['administer forms'],
  viewEntries: ['view entries', 'edit entries'],
  editEntries: ['edit entries'],
  listSecrets: ['administer secrets', 'edit flowdrop_workflow'],
  secrets: ['administer secrets'],
  listProviders: ['administer model providers', 'edit flowdrop_workflow'],
  providers: ['administer model providers'],
  mail: ['administer mail'],
  workers: ['view metrics'],
  cancel: ['cancel any flowdrop_pipeline', 'cancel own flowdrop_pipeline'],
  usage: ['view any flowdrop_pipeline'],
  nodeTypes: ['administer flowdrop_node_type'],
  confirmation: ['administer flowdrop confirmation policy'],
  workshop: ['administer repositories and agents'],
  commands: ['run commands'],
  categories: ['administer flowdrop_node_category'],
  publishers: ['administer trusted publishers'],
  users: ['administer users'],
  audit: ['view audit log'],
};

export type Ability = keyof typeof abilities;

/** An expired session keeps its user and permissions, so that the page stays as it is. */
export const useSession = create<{ session?: Session; hasExpired: boolean }>(() => ({ hasExpired: false }));

export function useMay(): (...anyOf: Ability[]) => boolean {
  const held = useSession((state) => state.session?.permissions);
  return (...anyOf) => anyOf.some((ability) => abilities[ability].some((permission) => held?.includes(permission)));
}

export function useMayOnRun(what: 'cancel' | 'pause', owner: string): boolean {
  return useSession(({ session }) => {
    const holds = (whose: string): boolean => session?.permissions.includes(`${what} ${whose} flowdrop_pipeline`) ?? false;
    return holds('any') || (holds('own') && session?.user?.id === owner);
  });
}

export async function readSession(): Promise<Session> {
  const session = await api.get('/session');
  useSession.setState((state) => (state.session?.user && !session.user ? { hasExpired: true } : { session, hasExpired: false }));
  return session;
}

export function startSession(session: Session): void {
  useSession.setState({ session, hasExpired: false });
  void queries.invalidateQueries();
}

/** A fresh page holds nothing that the user could read. */
export async function signOut(): Promise<void> {
  await api.delete('/session');
  location.assign(`${base}/`);
}

apiEvents.addEventListener('signed-out', () => {
  const { session, hasExpired } = useSession.getState();
  if (session?.user && !hasExpired) void queries.refetchQueries({ queryKey: ['session'] });
});
