import { useEffect, type ReactNode } from 'react';
import { t } from '../wording';

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = t.pageTitle(title);
  }, [title]);
}

export function Page({ title, hint, actions, children }: { title: string; hint?: ReactNode; actions?: ReactNode; children?: ReactNode }): ReactNode {
  useTitle(title);
  return (
    <div className="page">
      <div className="page-head row">
        <div className="page-title">
          <h1>{title}</h1>
          {hint && <div className="muted">{hint}</div>}
        </div>
        {actions}
      </div>
      {children}
    </div>
  );
}
