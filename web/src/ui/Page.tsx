import { useEffect, type ReactNode } from 'react';
import { t } from '../wording';

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = t.pageTitle(title);
  }, [title]);
}

export function Page({ title, actions, children }: { title: string; actions?: ReactNode; children?: ReactNode }): ReactNode {
  useTitle(title);
  return (
    <div className="page">
      <div className="page-head row">
        <h1 className="grow">{title}</h1>
        {actions}
      </div>
      {children}
    </div>
  );
}
