import type { Catalog, Category, NodeType } from './catalog';

const fold = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** The items that hold every word of a query, those with it in their name first. An item's texts start with its name. */
export function search<T>(items: readonly T[], query: string, textsOf: (item: T) => string[]): T[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const rank = (item: T): number => {
    const [name = '', ...rest] = textsOf(item).map(fold);
    const places = words.map((word) => (name.startsWith(word) ? 0 : name.includes(` ${word}`) ? 1 : name.includes(word) ? 2 : rest.some((text) => text.includes(word)) ? 4 : Infinity));
    return name === words.join(' ') ? -1 : places.reduce((sum, place) => sum + place, 0);
  };
  return items
    .map((item) => ({ item, rank: rank(item) }))
    .filter((found) => found.rank < Infinity)
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

export const textsOfType = (type: NodeType): string[] => [type.name, type.id, type.description, type.category, ...type.tags];

/** The types that the user may add, by category. A type whose category is not served gets one of that name. */
export function shelvesOf(catalog: Catalog): { category: Category; types: NodeType[] }[] {
  const types = [...catalog.types.values()].filter((type) => type.available !== false);
  const names = new Set([...catalog.categories.map(({ name }) => name), ...types.map((type) => type.category)]);
  return [...names]
    .map((name) => ({ category: catalog.categories.find((each) => each.name === name) ?? { name, label: name }, types: types.filter((type) => type.category === name) }))
    .filter((shelf) => shelf.types.length > 0);
}
