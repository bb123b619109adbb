import type { ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { IconButton, Menu, type MenuItem } from '../ui';
import { t } from '../wording';

type Theme = keyof typeof t.shell.themes;

const useTheme = create(persist<{ theme: Theme }>(() => ({ theme: 'system' }), { name: 'weir.theme' }));

function apply({ theme }: { theme: Theme }): void {
  document.documentElement.dataset.theme = theme;
}
apply(useTheme.getState());
useTheme.subscribe(apply);

export function ThemeMenu(): ReactNode {
  const current = useTheme((state) => state.theme);
  const items = (['system', 'light', 'dark'] as const).map(
    (theme): MenuItem => ({ label: t.shell.themes[theme], checked: theme === current, run: () => useTheme.setState({ theme }) }),
  );
  return <Menu items={items} trigger={<IconButton icon="mdi:theme-light-dark" label={t.shell.theme} />} />;
}
