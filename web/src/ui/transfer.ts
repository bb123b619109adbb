import { t } from '../wording';
import { toast } from './toast';

export async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast(t.actions.copied);
  } catch {
    toast(t.actions.cannotCopy, 'warning'); // A page served over plain HTTP has no clipboard.
  }
}

export function download(name: string, text: string): void {
  const link = Object.assign(document.createElement('a'), { download: name, href: URL.createObjectURL(new Blob([text])) });
  link.click();
  URL.revokeObjectURL(link.href);
}
