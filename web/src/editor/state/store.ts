import { createContext, use } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { Schema } from '../../api/client';
import type { Draft } from '../../api/workflows';
import type { JsonObject } from '../../json';
import type { Catalog } from '../../model/catalog';
import type { Doc, DocNode, Point } from '../../model/document';
import type { Placement } from '../../model/edits';
import { apply, historyOf, type History } from '../../model/history';
import type { Given } from '../../model/launch';
import type { PlacedProblem } from '../../model/problems';
import type { Samples } from '../../model/samples';
import type { Manner } from '../testing/actions';
import type { CredentialDraft } from '../../pages/credentials/CredentialDialog';

export type Gate = Schema<'Gate'>;

interface Selection {
  nodes: ReadonlySet<string>;
  edges: ReadonlySet<string>;
}

export type OpenDialog =
  | { kind: 'credential'; node: string; setting: string; draft: CredentialDraft; part?: string }
  | { kind: 'add'; placement: Placement; offersPorts?: boolean }
  | { kind: 'connect' | 'pin'; node: string }
  | { kind: 'test'; upTo?: string; manner?: Manner }
  | { kind: 'find' | 'publish' | 'history' | 'import' | 'export' | 'shortcuts' | 'conflict' };

export interface EditorState {
  catalog: Catalog;
  history: History;
  selection: Selection;
  /** The draft as the server is known to have it. */
  saved: Draft;
  saveError?: Error;
  /** The server's draft, when it is not the one that these edits started from. */
  theirs?: Draft;
  problems: PlacedProblem[];
  gates: Gate[];

  runId?: string;
  lastInputs?: Given;
  /** The last test's choice, so that repeating a harmless one is harmless. */
  standIns?: Manner['stand_ins'];
  /** The session that the playground shows. */
  chatId?: string;
  /** By node id. They stay in this browser, and are sent only with a test. */
  pins: ReadonlyMap<string, JsonObject>;
  /** By node id, the newest known. */
  outputs: ReadonlyMap<string, JsonObject>;

  dialog?: OpenDialog;
  panel?: 'problems' | 'test';
  nodeTab: 'settings' | 'ports' | 'data';
  workflowTab: 'interface' | 'settings';
  showsPalette: boolean;
  showsInspector: boolean;
  /** The conversation beside the canvas. */
  side?: 'chat' | 'assistant';
}

/** What the canvas can do for the rest of the editor. */
export interface View {
  /** Under the pointer if that is on the canvas, and otherwise in the middle. */
  spot: (atPointer?: boolean) => Point;
  reveal: (ids: string[]) => void;
  /** Gives a node the keyboard's focus. */
  focus: (id: string) => void;
  /** Shows the whole workflow. With `legibly`, one that would be too small to read is shown from its start. */
  fit: (legibly?: boolean) => void;
}

const nothing: Selection = { nodes: new Set(), edges: new Set() };

/** One open workflow. */
export class Editor {
  readonly store: StoreApi<EditorState>;
  view: View = { spot: () => ({ x: 0, y: 0 }), reveal: () => {}, focus: () => {}, fit: () => {} };

  constructor(start: Pick<EditorState, 'catalog' | 'saved'> & Partial<EditorState>) {
    const isWide = innerWidth >= 1200;
    this.store = createStore<EditorState>(() => ({
      ...{ history: historyOf(start.saved.doc), selection: nothing, problems: [], gates: [], pins: new Map(), outputs: new Map() },
      ...{ nodeTab: 'settings', workflowTab: 'interface', showsPalette: isWide, showsInspector: innerWidth >= 900 },
      ...start,
    }));
  }

  get state(): EditorState {
    return this.store.getState();
  }

  get doc(): Doc {
    return this.state.history.doc;
  }

  get catalog(): Catalog {
    return this.state.catalog;
  }

  set(change: Partial<EditorState>): void {
    this.store.setState(change);
  }

  edit(change: (doc: Doc) => Doc, field?: string): void {
    this.travel((history) => apply(history, change, field));
  }

  /** An edit from a form. It must set a whole value, since typing on in one field replaces the edit before. */
  type(change: (doc: Doc) => Doc): void {
    const focused = document.activeElement;
    const isTyping = focused?.matches('input:not([type=checkbox]), textarea, [contenteditable]');
    this.edit(change, focused && isTyping ? fieldKey(focused) : undefined);
  }

  travel(step: (history: History) => History): void {
    const { selection, history: before } = this.state;
    const history = step(before);
    const left = (ids: ReadonlySet<string>, items: { id: string }[]): Set<string> => new Set(items.map(({ id }) => id).filter((id) => ids.has(id)));
    const kept = { nodes: left(selection.nodes, history.doc.nodes), edges: left(selection.edges, history.doc.edges) };
    const isWhole = kept.nodes.size === selection.nodes.size && kept.edges.size === selection.edges.size;
    this.set({ history, selection: isWhole ? selection : kept });
  }

  select(nodes: Iterable<string>, edges: Iterable<string> = []): void {
    this.set({ selection: { nodes: new Set(nodes), edges: new Set(edges) } });
  }

  /** Selects a node and brings it into view. */
  show(id: string, nodeTab = this.state.nodeTab): void {
    this.select([id]);
    this.set({ nodeTab, showsInspector: true });
    this.view.reveal([id]);
  }

  open(dialog: OpenDialog): void {
    this.set({ dialog });
  }

  readonly close = (): void => this.set({ dialog: undefined });
}

const fieldKeys = new WeakMap<Element, string>();
let fields = 0;

function fieldKey(element: Element): string {
  const key = fieldKeys.get(element) ?? `field ${fields++}`;
  fieldKeys.set(element, key);
  return key;
}

export function onlyNode({ selection, history }: EditorState): DocNode | undefined {
  return selection.nodes.size === 1 ? history.doc.nodes.find(({ id }) => selection.nodes.has(id)) : undefined;
}

export const samplesOf = ({ outputs, pins, lastInputs }: EditorState): Samples => ({ outputs: new Map([...outputs, ...pins]), inputs: lastInputs?.inputs ?? {} });

export const hasSamples = ({ outputs, pins, lastInputs }: EditorState): boolean => outputs.size + pins.size > 0 || lastInputs !== undefined;

export const EditorContext = createContext<Editor | undefined>(undefined);

export function useEditor(): Editor {
  const editor = use(EditorContext);
  if (!editor) throw new Error('This component belongs inside the editor.');
  return editor;
}

export function useEditorState<T>(select: (state: EditorState) => T): T {
  return useStore(useEditor().store, select);
}

export const useDoc = (): Doc => useEditorState((state) => state.history.doc);
export const useCatalog = (): Catalog => useEditorState((state) => state.catalog);
