import { Tabs as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';

interface TabsProps<Id extends string> {
  label: string;
  tabs: { id: Id; label: ReactNode; content: ReactNode }[];
  value: Id;
  onChange: (id: Id) => void;
  /** Shown at the far end of the row of tabs. */
  end?: ReactNode;
}

export function Tabs<Id extends string>({ label, tabs, value, onChange, end }: TabsProps<Id>): ReactNode {
  return (
    <Primitive.Root className="tabs" value={value} onValueChange={(id) => onChange(id as Id)}>
      <div className="tabs-head">
        <Primitive.List aria-label={label}>
          {tabs.map((tab) => (
            <Primitive.Trigger key={tab.id} value={tab.id} className="tab">
              {tab.label}
            </Primitive.Trigger>
          ))}
        </Primitive.List>
        {end}
      </div>
      {tabs.map((tab) => (
        <Primitive.Content key={tab.id} value={tab.id} className="tab-panel">
          {tab.content}
        </Primitive.Content>
      ))}
    </Primitive.Root>
  );
}
