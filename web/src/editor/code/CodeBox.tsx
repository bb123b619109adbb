import './code.css';
import { acceptCompletion, autocompletion, type CompletionSource } from '@codemirror/autocomplete';
import { history, historyKeymap, standardKeymap } from '@codemirror/commands';
import { Annotation, Compartment, EditorState, Transaction, type Extension } from '@codemirror/state';
import { Decoration, EditorView, keymap, placeholder as placeholderOf, tooltips } from '@codemirror/view';
import { getNonce } from 'get-nonce';
import { useEffectEvent, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import type { TextBoxProps } from '../../form/context';
import { tagTokens, tokensOf, type Engine } from '../../model/syntax';

interface CodeBoxProps extends TextBoxProps {
  /** Without one, the text holds flow tags. */
  engine?: Engine;
  complete: CompletionSource;
}

const fromOutside = Annotation.define<true>();

function colours(engine: Engine | undefined): Extension {
  return EditorView.decorations.compute(['doc'], ({ doc }) => {
    const text = doc.toString();
    const tokens = [...tagTokens(text, !engine), ...(engine ? tokensOf(text, engine) : [])];
    return Decoration.set(tokens.map(({ from, to, kind }) => Decoration.mark({ class: `code-${kind}` }).range(from, to)), true);
  });
}

/** A text box with colours and completion. */
export function CodeBox({ id, label, describedBy, invalid, text, onChange, multiline, placeholder, syntax, engine, complete }: CodeBoxProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const [changing] = useState(() => new Compartment());
  const report = useEffectEvent(onChange);
  const offer = useEffectEvent(complete);

  useLayoutEffect(() => {
    const made = new EditorView({
      parent: frame.current ?? undefined,
      extensions: [
        EditorView.cspNonce.of(getNonce() ?? ''),
        EditorView.lineWrapping,
        EditorState.lineSeparator.of('\n'), // A carriage return is part of the value.
        history(),
        tooltips({ position: 'fixed' }),
        autocompletion({ override: [(context) => offer(context)], icons: false, interactionDelay: 0, activateOnCompletion: ({ type }) => type === 'namespace' }),
        changing.of([]),
        keymap.of([{ key: 'Tab', run: acceptCompletion }, ...standardKeymap, ...historyKeymap]),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((transaction) => transaction.annotation(fromOutside))) report(state.doc.toString());
        }),
      ],
    });
    view.current = made;
    return () => made.destroy();
  }, [changing]);

  useLayoutEffect(() => {
    const attributes = { id, tabindex: '0', 'aria-label': label, 'aria-describedby': describedBy ?? '', 'aria-invalid': String(invalid ?? false), 'aria-multiline': String(multiline ?? false) };
    const extensions = [colours(engine), EditorView.contentAttributes.of(attributes), placeholder ? placeholderOf(placeholder) : [], multiline ? [] : keymap.of([{ key: 'Enter', run: () => true }])];
    view.current?.dispatch({ effects: changing.reconfigure(extensions) });
  }, [changing, id, label, describedBy, invalid, multiline, placeholder, engine]);

  useLayoutEffect(() => {
    const shown = view.current?.state.doc;
    if (shown && shown.toString() !== text) view.current?.dispatch({ changes: { from: 0, to: shown.length, insert: text }, annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)] });
  }, [text]);

  return <div ref={frame} className={engine || syntax === 'json' ? 'input code mono' : 'input code'} data-multiline={multiline} />;
}
