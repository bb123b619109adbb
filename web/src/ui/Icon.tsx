import type { ReactNode } from 'react';
import paths from 'virtual:icons';

/** Write a name whole, as a literal: the build bundles the names that it finds in the source. */
export function Icon({ name, size = 18, spin }: { name: string; size?: number; spin?: boolean }): ReactNode {
  return (
    <svg className={spin ? 'icon spin' : 'icon'} width={size} height={size} viewBox="0 0 24 24" aria-hidden>
      <path d={paths.get(name) ?? paths.get('mdi:cube-outline')} />
    </svg>
  );
}
