import { keepPreviousData, useInfiniteQuery, type QueryKey, type UseInfiniteQueryResult } from '@tanstack/react-query';

export type Pages<Item> = UseInfiniteQueryResult<Item[]>;

interface PagesOptions {
  /** Reads it again after so many milliseconds. */
  every?: number;
  /** Keeps the old rows while those for a new key load, so that typing does not make it flicker. */
  isSearch?: boolean;
}

/** A list that is read a page at a time. */
export function usePages<Item, Cursor = string>(queryKey: QueryKey, read: (cursor: Cursor | undefined) => Promise<{ items: Item[]; next?: Cursor }>, { every, isSearch }: PagesOptions = {}): Pages<Item> {
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => read(pageParam as Cursor | undefined),
    initialPageParam: undefined as Cursor | undefined,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    refetchInterval: every,
    placeholderData: isSearch ? keepPreviousData : undefined,
  });
}

/** Reads a list that is paged by offset, for `usePages`. */
export function byOffset<Item>(read: (offset: number) => Promise<{ items: Item[]; total: number }>): (offset: number | undefined) => Promise<{ items: Item[]; next?: number }> {
  return async (offset = 0) => {
    const { items, total } = await read(offset);
    return { items, next: offset + items.length < total ? offset + items.length : undefined };
  };
}
