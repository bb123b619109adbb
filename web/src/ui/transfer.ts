import { t } from '../wording';
import { toast } from './toast';

export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    toast(t.actions.copied);
    return true;
  } catch {
    toast(t.actions.cannotCopy, 'warning'); // A page served over plain HTTP has no clipboard.
    return false;
  }
}

export function download(name: string, text: string): void {
  const link = Object.assign(document.createElement('a'), { download: name, href: URL.createObjectURL(new Blob([text])) });
  link.click();
  URL.revokeObjectURL(link.href);
}
