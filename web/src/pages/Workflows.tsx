import type { ReactNode } from 'react';
import { Page } from '../ui';
import { t } from '../wording';

export default function Workflows(): ReactNode {
  return <Page title={t.shell.workflows} />;
}
