import type { ReactNode } from 'react';
import icons from 'virtual:icons';
import { inWords } from '../../form/schema';
import { safeColor } from '../../model/catalog';
import { t } from '../../wording';
import { SelectField, Tile, type Bound } from '../parts';

const words = t.admin.catalog;
const unset = ['', t.form.unset] as const;
const iconOptions = [unset, ...[...icons.keys()].map((name) => [name, inWords(name.replace(/^mdi:/, '').replaceAll('-', ' '))] as const)];
const colorOptions = [unset, ...Object.entries(words.colors).map(([name, label]) => [`var(--fd-node-${name})`, label] as const)];

/** The icon and the colour of a node type or a category. */
export function Look({ icon, color }: { icon: Bound<string>; color: Bound<string> }): ReactNode {
  return (
    <div className="look">
      <SelectField label={words.icon} options={iconOptions} {...icon} />
      <SelectField label={words.color} options={colorOptions} {...color} />
      <Tile icon={icon.value} color={safeColor(color.value)} />
    </div>
  );
}
