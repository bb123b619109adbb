import { lazy, type ComponentType } from 'react';
import type { Ability } from '../api/session';
import { t } from '../wording';

export interface PageRoute {
  path: string;
  Page: ComponentType;
  /** Any one of these opens the page. Without them, all who are signed in may. */
  need?: Ability[];
  /** The page fills the window, with no navigation beside it. */
  bare?: boolean;
  /** Lists the page in the navigation. */
  nav?: { label: string; icon: string; isSetting?: boolean };
}

const setting = (label: string, icon: string): PageRoute['nav'] => ({ label, icon, isSetting: true });

export const routes: PageRoute[] = [
  { path: '/', Page: lazy(() => import('../pages/workflows/Workflows')), need: ['viewWorkflows'], nav: { label: t.shell.workflows, icon: 'mdi:sitemap-outline' } },
  { path: '/workflows/:id', Page: lazy(() => import('../editor/EditorPage')), need: ['viewWorkflows'], bare: true },
  { path: '/templates', Page: lazy(() => import('../pages/workflows/Templates')), need: ['create'], nav: { label: t.console.templates.title, icon: 'mdi:view-grid-plus-outline' } },
  { path: '/runs', Page: lazy(() => import('../pages/runs/Runs')), need: ['viewRuns'], nav: { label: t.console.runs.title, icon: 'mdi:play-circle-outline' } },
  { path: '/runs/:id', Page: lazy(() => import('../pages/runs/RunPage')), need: ['viewRuns'] },
  { path: '/forms', Page: lazy(() => import('../pages/forms/Forms')), need: ['viewEntries', 'forms'], nav: { label: t.forms.title, icon: 'mdi:form-select' } },
  { path: '/forms/:id', Page: lazy(() => import('../pages/forms/FormPage')), need: ['viewEntries', 'forms'] },
  { path: '/sessions', Page: lazy(() => import('../pages/sessions/Sessions')), need: ['viewSessions'], nav: { label: t.chat.sessions.title, icon: 'mdi:forum-outline' } },
  { path: '/sessions/:id', Page: lazy(() => import('../pages/sessions/SessionPage')), need: ['viewSessions'] },
  { path: '/memory', Page: lazy(() => import('../pages/memory/Memory')), need: ['viewMemory'], nav: { label: t.memory.title, icon: 'mdi:database-outline' } },
  { path: '/inbox', Page: lazy(() => import('../pages/inbox/Inbox')), need: ['answer'], nav: { label: t.console.inbox.title, icon: 'mdi:inbox-outline' } },
  { path: '/inbox/:id', Page: lazy(() => import('../pages/inbox/QuestionPage')), need: ['answer', 'viewRuns'] },
  { path: '/monitoring', Page: lazy(() => import('../pages/monitoring/Monitoring')), need: ['usage', 'workers'], nav: { label: t.monitoring.title, icon: 'mdi:pulse' } },
  { path: '/usage', Page: lazy(() => import('../pages/models/Usage')), need: ['usage'], nav: { label: t.models.usage.title, icon: 'mdi:chart-bar' } },
  { path: '/providers', Page: lazy(() => import('../pages/models/Providers')), need: ['listProviders'], nav: setting(t.models.providers.title, 'mdi:creation-outline') },
  { path: '/mail', Page: lazy(() => import('../pages/mail/Mail')), need: ['mail'], nav: setting(t.mail.title, 'mdi:email-outline') },
  { path: '/credentials', Page: lazy(() => import('../pages/credentials/Credentials')), need: ['listSecrets'], nav: setting(t.credentials.title, 'mdi:key-outline') },
  { path: '/credentials/callback', Page: lazy(() => import('../pages/credentials/Callback')), need: ['secrets'] },
  { path: '/secrets', Page: lazy(() => import('../pages/admin/Secrets')), need: ['listSecrets'], nav: setting(t.admin.secrets.title, 'mdi:lock-outline') },
  { path: '/variables', Page: lazy(() => import('../pages/admin/Variables')), need: ['listSecrets'], nav: setting(t.admin.variables.title, 'mdi:variable') },
  { path: '/apis', Page: lazy(() => import('../pages/apis/Apis')), need: ['nodeTypes'], nav: setting(t.apis.title, 'mdi:api') },
  { path: '/mcp-servers', Page: lazy(() => import('../pages/mcp/Mcp')), need: ['nodeTypes', 'viewWorkflows'], nav: setting(t.mcp.title, 'mdi:connection') },
  { path: '/coding', Page: lazy(() => import('../pages/coding/Workshop')), need: ['workshop'], nav: setting(t.coding.title, 'mdi:source-branch') },
  { path: '/node-types', Page: lazy(() => import('../pages/admin/NodeTypes')), need: ['nodeTypes', 'confirmation'], nav: setting(t.admin.nodeTypes.title, 'mdi:puzzle-outline') },
  { path: '/categories', Page: lazy(() => import('../pages/admin/Categories')), need: ['categories'], nav: setting(t.admin.categories.title, 'mdi:shape-outline') },
  { path: '/publishers', Page: lazy(() => import('../pages/admin/Publishers')), need: ['publishers'], nav: setting(t.bundles.publishers.title, 'mdi:certificate-outline') },
  { path: '/users', Page: lazy(() => import('../pages/admin/Users')), need: ['users'], nav: setting(t.admin.users.title, 'mdi:account-multiple-outline') },
  { path: '/roles', Page: lazy(() => import('../pages/admin/Roles')), need: ['users'], nav: setting(t.admin.roles.title, 'mdi:shield-account-outline') },
  { path: '/audit', Page: lazy(() => import('../pages/admin/Audit')), need: ['audit'], nav: setting(t.admin.audit.title, 'mdi:history') },
  { path: '/tokens', Page: lazy(() => import('../pages/admin/Tokens')) },
];
