import { formatNumber } from './format';

export const graph = {
  unknownType: (type: string) => (type ? `Unknown type ${type}` : 'No type'),
  port: (name: string, lane: string, description: string) => `${name} (${lane})${description && `\n${description}`}`,
  publicInput: (name: string) => `The workflow's input ${name}`,
  publicOutput: (name: string) => `The workflow's output ${name}`,
  node: (title: string, facts: string[]) => [title, ...facts].join(', '),
  edge: (kind: string, from: string, output: string, to: string, input: string) => `${kind} from ${from}, ${output}, to ${to}, ${input}`,
  edgeKinds: { data: 'Data edge', trigger: 'Trigger edge', error: 'Error edge', loop: 'Loop edge', tool: 'Tool edge' },
  jobs: (n: number) => `${formatNumber(n)}×`,
  pinned: 'Pinned',
  changes: { added: 'Added', removed: 'Removed', changed: 'Changed' },
  emptyNote: 'Write the note in its settings.',
  zoomIn: 'Zoom in',
  zoomOut: 'Zoom out',
  fit: 'Show the whole workflow',
  minimap: 'Overview',
  nodeHelp: 'Enter selects the node, and the arrow keys then move it.',
  edgeHelp: 'Enter selects the edge.',
  moved: (x: number, y: number) => `Moved to ${formatNumber(x)}, ${formatNumber(y)}`,
};
