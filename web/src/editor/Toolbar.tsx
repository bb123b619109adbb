import { useState, type ComponentProps, type ReactNode } from 'react';
import { Link } from 'wouter';
import { base } from '../app/base';
import { ThemeMenu } from '../app/theme';
import { nodesThatCan } from '../model/launch';
import { isError } from '../model/problems';
import { Badge, Button, Icon, IconButton, Menu, Notice, useTitle } from '../ui';
import { formatNumber, t } from '../wording';
import { CommandButton } from './CommandButton';
import { menuOf } from './state/commands';
import { isUnsaved, save } from './state/saving';
import { useEditor, useEditorState } from './state/store';

/** A name that is edited where it stands. While its box is empty, the last name holds. */
export function NameInput({ value, onRename, ...rest }: ComponentProps<'input'> & { value: string; onRename: (name: string) => void }): ReactNode {
  const [blank, setBlank] = useState<string>();
  return (
    <input
      {...rest}
      className="name-input"
      autoComplete="off"
      maxLength={255}
      value={blank ?? value}
      onBlur={() => setBlank(undefined)}
      onChange={({ target }) => {
        setBlank(target.value.trim() ? undefined : target.value);
        if (target.value.trim()) onRename(target.value);
      }}
    />
  );
}

function Standing(): ReactNode {
  const { published, isAhead } = useEditorState((state) => state.saved);
  const saving = useEditorState((state) => (state.theirs ? 'conflict' : state.saveError ? 'failed' : isUnsaved(state) ? 'saving' : 'saved'));
  return (
    <div className="standing row">
      {published === 0 ? <Badge>{t.editor.standing.never}</Badge> : <Badge tone={isAhead ? 'warning' : 'success'}>{isAhead ? t.editor.standing.ahead : t.editor.standing.live(published)}</Badge>}
      <span className="muted small truncate">{t.editor.saving[saving]}</span>
    </div>
  );
}

function ProblemsButton(): ReactNode {
  const editor = useEditor();
  const problems = useEditorState((state) => state.problems);
  const isEmpty = useEditorState((state) => state.history.doc.nodes.length === 0);
  if (isEmpty) return null; // That there are no nodes yet is plain to see.
  const tone = problems.some(isError) ? 'danger' : problems.length > 0 ? 'warning' : 'success';
  const label = problems.length > 0 ? t.editor.problems.count(problems.length) : t.editor.problems.none;
  return (
    <Button kind="quiet" className="toned" data-tone={tone} aria-label={label} title={label} onClick={() => editor.set({ panel: editor.state.panel === 'problems' ? undefined : 'problems' })}>
      <Icon name={{ danger: 'mdi:alert-circle-outline', warning: 'mdi:alert-outline', success: 'mdi:check-circle-outline' }[tone]} />
      {problems.length > 0 && formatNumber(problems.length)}
    </Button>
  );
}

export function HomeLink(): ReactNode {
  return (
    <Link href="/" className="home" aria-label={t.editor.home} title={t.editor.home}>
      <img src={`${base}/logo.svg`} alt="" width={28} height={28} />
    </Link>
  );
}

export function Toolbar(): ReactNode {
  const editor = useEditor();
  const name = useEditorState((state) => state.history.doc.name);
  const takesChat = useEditorState((state) => nodesThatCan(state.catalog, state.history.doc, 'takes_chat_message').length > 0);
  useTitle(name);
  return (
    <header className="toolbar">
      <HomeLink />
      <h1 className="sr-only">{name}</h1>
      <NameInput aria-label={t.editor.name} size={Math.min(40, name.length + 1)} value={name} onRename={(typed) => editor.type((doc) => ({ ...doc, name: typed }))} />
      <Standing />
      <div className="tools optional">
        <CommandButton id="undo" />
        <CommandButton id="redo" />
        <CommandButton id="history" />
        <CommandButton id="assistant" named />
      </div>
      <ProblemsButton />
      {takesChat && <CommandButton id="chat" named />}
      <div className="tools">
        <CommandButton id="test" named />
        <Menu items={menuOf(editor, ['testSteps', 'testStandIns', 'testReal'])} trigger={<IconButton small icon="mdi:chevron-down" label={t.testMode.ways} />} />
      </div>
      <CommandButton id="publish" named kind="primary" />
      <div className="tools">
        <Menu items={menuOf(editor, ['import', 'export', 'history', 'separator', 'assistant', 'chat', 'find', 'arrange', 'shortcuts'])} trigger={<IconButton icon="mdi:dots-vertical" label={t.editor.more} />} />
        <ThemeMenu />
        <CommandButton id="inspector" />
      </div>
    </header>
  );
}

export function SaveNotice(): ReactNode {
  const editor = useEditor();
  const error = useEditorState((state) => state.saveError);
  const hasConflict = useEditorState((state) => state.theirs !== undefined);
  if (hasConflict) {
    return (
      <Notice tone="danger" actions={<Button small onClick={() => editor.open({ kind: 'conflict' })}>{t.editor.conflict.resolve}</Button>}>
        {t.editor.conflict.notice}
      </Notice>
    );
  }
  if (!error) return null;
  return (
    <Notice tone="warning" actions={<Button small onClick={() => void save(editor)}>{t.actions.retry}</Button>}>
      {error.message} {t.editor.saving.kept}
    </Notice>
  );
}
