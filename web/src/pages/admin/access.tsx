// What the pages of users, roles and tokens share.
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, type Schema } from '../../api/client';
import { useSession } from '../../api/session';
import { Loaded } from '../../ui';
import { Checks, type Bound } from '../parts';

export const useRoles = (): UseQueryResult<Schema<'RoleList'>> => useQuery({ queryKey: ['roles'], queryFn: () => api.get('/roles') });

/** Offers what the reader holds, since nobody can give more. */
export function PermissionChecks(bound: Bound<string[]>): ReactNode {
  const query = useQuery({ queryKey: ['permissions'], queryFn: () => api.get('/permissions') });
  const held = useSession((state) => state.session?.permissions) ?? [];
  return (
    <Loaded query={query}>
      {({ items }) => {
        const offered = items.filter(({ id }) => held.includes(id) || bound.value.includes(id));
        return [...Map.groupBy(offered, ({ group }) => group)].map(([group, grants]) => (
          <Checks key={group} label={group} options={grants.map(({ id, description }) => ({ id, label: description, hint: id }))} {...bound} />
        ));
      }}
    </Loaded>
  );
}
