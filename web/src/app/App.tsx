import { QueryClientProvider } from '@tanstack/react-query';
import { Tooltip } from 'radix-ui';
import { Suspense, type ReactNode } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { queries } from '../api/queries';
import { Confirmations, Empty, Loading, Toasts } from '../ui';
import { t } from '../wording';
import { CrashGuard } from './CrashGuard';
import { routes } from './routes';
import { Shell } from './Shell';

export function App(): ReactNode {
  const [location] = useLocation();
  const guarded = (page: ReactNode): ReactNode => (
    <CrashGuard key={location}>
      <Suspense fallback={<Loading />}>{page}</Suspense>
    </CrashGuard>
  );
  return (
    <QueryClientProvider client={queries}>
      <Tooltip.Provider delayDuration={400}>
        <Switch>
          {routes.map(({ path, Page, bare }) => (
            <Route key={path} path={path}>
              {bare ? guarded(<Page />) : <Shell>{guarded(<Page />)}</Shell>}
            </Route>
          ))}
          <Route>
            <Shell>
              <Empty icon="mdi:map-marker-question-outline" title={t.shell.notFound} hint={t.shell.notFoundHint}>
                <Link href="/" className="button primary">
                  {t.shell.toWorkflows}
                </Link>
              </Empty>
            </Shell>
          </Route>
        </Switch>
        <Confirmations />
        <Toasts />
      </Tooltip.Provider>
    </QueryClientProvider>
  );
}
