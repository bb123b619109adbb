import './chat.css';
import { useMutation } from '@tanstack/react-query';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { Refusal } from '../pages/parts';
import { IconButton } from '../ui';
import { t } from '../wording';

const words = t.chat;

interface ComposerProps {
  send: (text: string) => Promise<unknown>;
  /** Is given while a turn is under way. */
  stop?: () => void;
  placeholder?: string;
  /** There are inputs to send, so the text may be empty. */
  mayBeEmpty?: boolean;
}

/** Keeps what was typed until the server has taken it. */
export function Composer({ send, stop, placeholder = words.placeholder, mayBeEmpty }: ComposerProps): ReactNode {
  const [text, setText] = useState('');
  const sending = useMutation({ mutationFn: send, onSuccess: (_, sent) => setText((typed) => (typed.startsWith(sent) ? typed.slice(sent.length) : typed)) });
  const maySend = !stop && !sending.isPending && (mayBeEmpty === true || text.trim() !== '');
  const submit = (event: { preventDefault: () => void }): void => {
    event.preventDefault();
    if (maySend) sending.mutate(text);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing) submit(event);
  };
  return (
    <form className="composer stack tight" onSubmit={submit}>
      <Refusal error={sending.error} />
      <div className="composer-box">
        <textarea autoFocus rows={1} aria-label={words.message} value={text} onChange={({ target }) => setText(target.value)} {...{ placeholder, onKeyDown }} />
        {stop ? <IconButton key="stop" icon="mdi:stop" label={words.stop} onClick={stop} /> : <IconButton kind="primary" type="submit" icon="mdi:arrow-up" label={words.send} disabled={!maySend} />}
      </div>
    </form>
  );
}
