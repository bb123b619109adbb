import { QueryClientProvider } from '@tanstack/react-query';
import { Tooltip } from 'radix-ui';
import { lazy, Suspense, type ReactNode } from 'react';
import { Link, Redirect, Route, Switch, useLocation } from 'wouter';
import { queries } from '../api/queries';
import { useMay } from '../api/session';
import { SessionGate } from '../pages/session/SessionGate';
import { Confirmations, Empty, Loading, Toasts } from '../ui';
import { t } from '../wording';
import { CrashGuard } from './CrashGuard';
import { routes, type PageRoute } from './routes';
import { Shell, useNavigation } from './Shell';

const VisitPage = lazy(() => import('../pages/visit/VisitPage'));

export function App(): ReactNode {
  return (
    <QueryClientProvider client={queries}>
      <Tooltip.Provider delayDuration={400}>
        <Switch>
          <Route path="/chat/:id">
            <Guarded Page={VisitPage} />
          </Route>
          <Route component={Console} />
        </Switch>
        <Confirmations />
        <Toasts />
      </Tooltip.Provider>
    </QueryClientProvider>
  );
}

function Console(): ReactNode {
  return (
    <SessionGate>
      <Switch>
        {routes.map((route) => (
          <Route key={route.path} path={route.path}>
            <Routed {...route} />
          </Route>
        ))}
        <Route>
          <DeadEnd icon="mdi:map-marker-question-outline" title={t.shell.notFound} hint={t.shell.notFoundHint} />
        </Route>
      </Switch>
    </SessionGate>
  );
}

function Guarded({ Page }: Pick<PageRoute, 'Page'>): ReactNode {
  const [location] = useLocation();
  return (
    <CrashGuard key={location}>
      <Suspense fallback={<Loading />}>
        <Page />
      </Suspense>
    </CrashGuard>
  );
}

function Routed({ path, Page, need, bare }: PageRoute): ReactNode {
  const may = useMay();
  const [home] = useNavigation();
  if (need && !may(...need)) {
    return path === '/' && home ? <Redirect to={home.path} replace /> : <DeadEnd icon="mdi:lock-outline" title={t.shell.forbidden} hint={t.shell.forbiddenHint} />;
  }
  const page = <Guarded Page={Page} />;
  return bare ? page : <Shell>{page}</Shell>;
}

function DeadEnd(words: { icon: string; title: string; hint: string }): ReactNode {
  const [home] = useNavigation();
  return (
    <Shell>
      <Empty {...words}>
        {home && (
          <Link href={home.path} className="button primary">
            {t.shell.goTo(home.label)}
          </Link>
        )}
      </Empty>
    </Shell>
  );
}
