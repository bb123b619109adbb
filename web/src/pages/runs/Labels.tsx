import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Schema } from '../../api/client';
import { links } from '../../app/links';

/** Each leads to the runs that have it too. */
export function Labels({ labels = {} }: Pick<Schema<'RunSummary'>, 'labels'>): ReactNode {
  return (
    <span className="run-labels">
      {Object.entries(labels)
        .sort(([a], [b]) => a.localeCompare(b))
        .map(([name, value = '']) => (
          <Link key={name} href={links.runsLabelled(`${name} ${value}`)} className="badge" data-tone="neutral" title={value}>
            {name} <strong className="truncate">{value}</strong>
          </Link>
        ))}
    </span>
  );
}
