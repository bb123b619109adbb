// Dates and numbers, in the reader's locale.

const numbers = new Intl.NumberFormat();
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const days = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });
const minutes = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });
const distances = new Intl.RelativeTimeFormat(undefined, { numeric: 'auto' });
const lists = new Intl.ListFormat(undefined, { type: 'unit' });
const plurals = new Intl.PluralRules('en');

export const formatNumber = (n: number): string => numbers.format(n);
export const formatList = (items: string[]): string => lists.format(items);
export const formatDate = (moment: string | number | Date): string => moments.format(new Date(moment));
export const formatMinute = (moment: string): string => minutes.format(new Date(moment));
/** Takes a day as YYYY-MM-DD. */
export const formatDay = (day: string): string => days.format(new Date(day));

/** Picks the form for a count, and puts the count in place of "#". */
export function plural(n: number, forms: Partial<Record<Intl.LDMLPluralRule, string>> & { other: string }): string {
  return (forms[plurals.select(n)] ?? forms.other).replace('#', formatNumber(n));
}

const spans = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
] as const;

export function formatAgo(moment: string | number | Date, now = Date.now()): string {
  const ms = new Date(moment).getTime() - now;
  const [unit, size] = spans.find(([, size]) => Math.abs(ms) >= size) ?? ['second', 1000];
  return distances.format((ms > 0 ? Math.round : Math.trunc)(ms / size), unit);
}

export function formatDuration(ms: number): string {
  const [unit, size] = spans.find(([, size]) => ms >= size) ?? ['millisecond', 1];
  return (ms / size).toLocaleString(undefined, { style: 'unit', unit, maximumFractionDigits: ms < 1 ? 2 : 1 });
}
