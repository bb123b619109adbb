import { t } from '../../wording';

/** The server's PUT creates or replaces, so a form for something new must itself refuse a name that is taken. */
export function refuseTaken(name: string, taken: string[]): void {
  if (taken.includes(name)) throw new Error(t.admin.taken(name));
}
