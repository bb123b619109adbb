import { useInfiniteQuery, type QueryKey, type UseInfiniteQueryResult } from '@tanstack/react-query';

export type Pages<Item> = UseInfiniteQueryResult<Item[]>;

/** A list that is read a page at a time, and read again every `every` milliseconds. */
export function usePages<Item, Cursor = string>(queryKey: QueryKey, read: (cursor: Cursor | undefined) => Promise<{ items: Item[]; next?: Cursor }>, every?: number): Pages<Item> {
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => read(pageParam as Cursor | undefined),
    initialPageParam: undefined as Cursor | undefined,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    refetchInterval: every,
  });
}
