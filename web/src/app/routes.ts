import { lazy, type ComponentType } from 'react';
import { t } from '../wording';

interface PageRoute {
  path: string;
  Page: ComponentType;
  /** The page fills the window, with no navigation beside it. */
  bare?: boolean;
  /** Lists the page in the navigation. */
  nav?: { label: string; icon: string };
}

export const routes: PageRoute[] = [
  { path: '/', Page: lazy(() => import('../pages/Workflows')), nav: { label: t.shell.workflows, icon: 'mdi:sitemap-outline' } },
  { path: '/workflows/:id', Page: lazy(() => import('../editor/EditorPage')), bare: true },
];
