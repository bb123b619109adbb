import './shell.css';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { Icon } from '../ui';
import { t } from '../wording';
import { routes } from './routes';
import { ThemeMenu } from './theme';

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const [location] = useLocation();
  const isCurrent = (path: string): boolean => location === path || location.startsWith(`${path}/`);
  return (
    <div className="shell">
      <a className="skip-link button" href="#content">
        {t.shell.skip}
      </a>
      <nav aria-label={t.shell.navigation}>
        <Link href="/" className="brand">
          <img src="/logo.svg" alt="" width={28} height={28} />
          {t.product}
        </Link>
        {routes.map(
          ({ path, nav }) =>
            nav && (
              <Link key={path} href={path} className="nav-link" aria-current={isCurrent(path) ? 'page' : undefined}>
                <Icon name={nav.icon} />
                {nav.label}
              </Link>
            ),
        )}
        <div className="nav-foot">
          <ThemeMenu />
        </div>
      </nav>
      <main id="content" tabIndex={-1}>
        {children}
      </main>
    </div>
  );
}
