import './shell.css';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useInbox } from '../api/questions';
import { useMay, useSession } from '../api/session';
import { AccountMenu } from '../pages/session/AccountMenu';
import { Badge, Icon, IconButton, Menu, Notice } from '../ui';
import { t } from '../wording';
import { base } from './base';
import { routes, type PageRoute } from './routes';
import { ThemeMenu } from './theme';

type Destination = NonNullable<PageRoute['nav']> & { path: string };

/** The pages that the user may open, of which the first is their home. */
export function useNavigation(): Destination[] {
  const may = useMay();
  return routes.flatMap(({ path, nav, need }) => (nav && (!need || may(...need)) ? [{ path, ...nav }] : []));
}

function OpenQuestions(): ReactNode {
  const { data = [], hasNextPage } = useInbox('pending');
  return data.length > 0 && <Badge tone="warning">{t.shell.count(data.length, hasNextPage)}</Badge>;
}

function NavLink({ path, icon, label }: Destination): ReactNode {
  const [location] = useLocation();
  return (
    <Link href={path} className="nav-link" aria-current={location === path || location.startsWith(`${path}/`) ? 'page' : undefined}>
      <Icon name={icon} />
      {label}
      {path === '/inbox' && <OpenQuestions />}
    </Link>
  );
}

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const [, navigate] = useLocation();
  const destinations = useNavigation();
  const isPaused = useSession(({ session }) => session?.paused);
  const settings = destinations.filter(({ isSetting }) => isSetting);
  return (
    <div className="shell">
      <a className="skip-link button" href="#content">
        {t.shell.skip}
      </a>
      <nav aria-label={t.shell.navigation}>
        <Link href="/" className="brand">
          <img src={`${base}/logo.svg`} alt="" width={28} height={28} />
          {t.product}
        </Link>
        {destinations.map((destination) => !destination.isSetting && <NavLink key={destination.path} {...destination} />)}
        {settings.length > 0 && (
          <div className="nav-settings">
            <p className="muted small">{t.shell.settings}</p>
            {settings.map((destination) => (
              <NavLink key={destination.path} {...destination} />
            ))}
          </div>
        )}
        <div className="nav-foot">
          {settings.length > 0 && (
            <Menu items={settings.map(({ path, label, icon }) => ({ label, icon, run: () => navigate(path) }))} trigger={<IconButton className="nav-more" icon="mdi:cog-outline" label={t.shell.settings} />} />
          )}
          <AccountMenu />
          <ThemeMenu />
        </div>
      </nav>
      <main id="content" tabIndex={-1}>
        {isPaused && <Notice tone="warning">{t.monitoring.paused}</Notice>}
        {children}
      </main>
    </div>
  );
}
