import { useState, type ReactNode } from 'react';
import { t } from '../../wording';
import { Check, TextField, type Bound } from '../parts';

const words = t.console.session;

export function NewPassword({ label, hint, required = true, ...bound }: Bound<string> & { label: string; hint?: string; required?: boolean }): ReactNode {
  const [isShown, setShown] = useState(false);
  return (
    <div className="stack tight">
      <TextField {...bound} {...{ label, required }} hint={hint ?? words.passwordHint} minLength={10} type={isShown ? 'text' : 'password'} autoComplete="new-password" />
      <Check label={words.showTyped} value={isShown} onChange={setShown} />
    </div>
  );
}
