import { Command } from 'cmdk';
import { useState, type ReactNode } from 'react';
import { search } from '../../model/search';
import { Dialog, Icon } from '../../ui';
import { t } from '../../wording';

export interface Choice {
  key: string;
  group: string;
  icon: ReactNode;
  name: string;
  detail?: string;
  /** Shown at the end of its row. */
  note?: string;
  /** What a search reads, besides the name. */
  texts?: string[];
  pick: () => void;
}

const mostShown = 120;

/** A list to search and pick from. While there is a query, the best match is first whatever its group. */
export function Picker({ title, choices, onClose }: { title: string; choices: Choice[]; onClose: () => void }): ReactNode {
  const [query, setQuery] = useState('');
  const found = search(choices, query, (choice) => [choice.name, ...(choice.texts ?? [])]).slice(0, mostShown);
  const pick = (choice: Choice): void => {
    onClose();
    choice.pick();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <Command className="picker" label={t.editor.picker.search} shouldFilter={false} vimBindings={false}>
        <div className="search">
          <Icon name="mdi:magnify" size={16} />
          <Command.Input className="input" placeholder={t.editor.picker.search} value={query} onValueChange={setQuery} />
        </div>
        {found.length === 0 && <p className="muted padded">{query ? t.editor.picker.nothing : t.editor.picker.empty}</p>}
        <Command.List label={title} hidden={found.length === 0}>
          {[...Map.groupBy(found, (choice) => choice.group)].map(([group, members]) => (
            <Command.Group key={group} heading={group || undefined}>
              {members.map((choice) => (
                <Command.Item key={choice.key} value={choice.key} onSelect={() => pick(choice)}>
                  {choice.icon}
                  <span className="grow">
                    <span className="truncate">{choice.name}</span>
                    {choice.detail && <span className="muted small truncate">{choice.detail}</span>}
                  </span>
                  {choice.note && <span className="muted small">{choice.note}</span>}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
