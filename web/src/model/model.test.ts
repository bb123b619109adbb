import { describe, expect, test } from 'vitest';
import { at, parse, stringify } from '../json';
import { excerpt, paste } from './clipboard';
import { compare, merge } from './compare';
import { attach, refusalOf } from './connect';
import { configOf, endOf, findNode, interfaceOf, kindOf, readDoc, titleOf } from './document';
import { addNode, addToInterface, removeNodes, renameNode, setInterfaceEntry, setSetting } from './edits';
import { apply, historyOf, redo, undo } from './history';
import { arrange, boxesOf, moveNodes, overlap, separate } from './layout';
import { alone, upTo } from './partial';
import { portsOf } from './ports';
import { placeProblem } from './problems';
import { expressionData, previewData, tagData } from './samples';
import { shapesOf } from './shape';
import { arrows, build, catalog, end, typeNamed } from './testing';

const setting = (doc, id, name) => configOf(findNode(doc, id))[name];
const origin = { x: 0, y: 0 };

const tagged = () =>
  build(
    { fetch: ['http_request'], log: ['logger', { message: 'Got {{ "FETCH".json.id }}, {{ "fetch".body }}' }], text: ['prompt_template', { template: '{{ "FETCH" }}' }] },
    'fetch.trigger -> log.trigger',
    'fetch.trigger -> text.trigger',
  );

const loop = () =>
  build(
    { list: ['range'], each: ['foreach'], body: ['logger'], tail: ['logger'], after: ['text_output'] },
    'list.items -> each.items',
    'each.current_item -> body.message',
    'body.message -> tail.message',
    'tail.message -> each.loop_back',
    'each.collected_results -> after.text',
  );

const mapper = () =>
  build(
    {
      source: ['range'],
      map: ['data_mapper', { dynamicInputs: [{ name: 'list' }], dynamicOutputs: [{ name: 'n', value: "count(list) + x.list + 'list'" }, { name: 'no' }] }],
      log: ['logger', { channel: '{{ "MAP".n }}' }],
      other: ['logger'],
    },
    'source.items -> map.list',
    'map.n -> log.message',
    'map.no -> other.message',
  );

describe('reading', () => {
  test('a port name follows the first marker that is not in the id', () => {
    const edge = { source: 'a-output-b', sourceHandle: 'a-output-b-output-x-output-y', target: 't', targetHandle: 'old-input-loop_back_2' };
    expect([endOf(edge, 'outputs').port, endOf(edge, 'inputs').port, kindOf(edge)]).toEqual(['x-output-y', 'loop_back_2', 'data']);
  });

  test.each([
    ['error', 'trigger', undefined, 'error'],
    ['True', 'trigger', undefined, 'trigger'],
    ['error', 'loop_back', undefined, 'loop'],
    ['tool', 'tool', undefined, 'tool'],
    ['tool', 'tool', 'data', 'data'],
    ['tool', 'tools', 'tool_availability', 'tool'],
  ])('%s to %s, declared %s, is %s', (output, input, edgeType, kind) => {
    expect(kindOf({ source: 'a', sourceHandle: `a-output-${output}`, target: 'b', targetHandle: `b-input-${input}`, data: { edgeType } })).toBe(kind);
  });

  test('nodes that share an id, or have none, can be told apart', () => {
    expect(readDoc({ nodes: [{ id: 'a' }, { id: 'a' }, { id: 'a.1' }, {}] }).nodes.map(({ id }) => id)).toEqual(['a', 'a.2', 'a.1', 'node.1']);
  });

  test('an edge is drawn to a port that is unknown, or is a branch in another case', () => {
    const doc = build({ gate: ['boolean_gateway'], log: ['logger'] }, 'gate.true -> log.gone');
    const wired = [...shapesOf(catalog, doc).values()].flatMap((shape) => [...shape.inputs, ...shape.outputs]).filter((port) => port.wired);
    expect(wired.map((port) => [port.id, port.origin])).toEqual([['True', 'branch'], ['gone', 'unknown']]);
  });

  test('a locator finds its node, though ids hold dots', () => {
    const doc = build({ a: ['logger'], 'a.config.1': ['logger'] }, 'a.trigger -> a.config.1.trigger');
    expect(placeProblem(doc, { locator: 'node.a.config.1.config.level', message: 'Node "a.config.1": no such level.' })).toMatchObject({ message: 'No such level.', node: 'a.config.1', setting: 'level' });
    expect(placeProblem(doc, { locator: 'node.a', message: '' })).toMatchObject({ node: 'a', setting: undefined });
    expect(placeProblem(doc, { locator: 'edge.0' }).edge).toBe(doc.edges[0].id);
  });

  test('H5, H35: edits keep what the editor does not know, to the digit', () => {
    const odd = '{"z":9007199254740993,"10":1.0,"2":[]}';
    const doc = { ...build({ a: ['logger', { later: parse(odd), 7: 'x' }] }), vendor: parse(odd) };
    const edited = arrange(catalog, renameNode(catalog, setSetting(catalog, doc, 'a', 'level', 'error'), 'a', 'B'));
    expect(stringify(configOf(edited.nodes[0]))).toContain(`"later":${odd}`);
    expect(Object.keys(configOf(edited.nodes[0]))).toEqual(Object.keys(configOf(doc.nodes[0])));
    expect(stringify(edited.vendor)).toBe(odd);
  });
});

describe('connecting', () => {
  test.each([
    ['body.message', 'body.message', 'self'],
    ['list.items', 'each.items', 'twice'],
    ['body.logged', 'list.start', 'lanes'],
    ['list.trigger', 'after.text', 'noValue'],
    ['tail.message', 'body.trigger', 'cycle'],
    ['body.message', 'each.loop_back', undefined],
    ['list.items', 'after.trigger', undefined],
  ])('%s to %s: %s', (from, to, refusal) => {
    expect(refusalOf(catalog, loop(), end(from), end(to))).toBe(refusal);
  });

  test('a wire led back to a node closes a loop, and shows the port', () => {
    const { doc } = attach(catalog, loop(), 'outputs', end('tail.logged'), 'body');
    expect(arrows(doc).at(-1)).toBe('tail.logged -> body.loop_back');
    expect(portsOf(catalog, findNode(doc, 'body'), 'inputs').find(({ id }) => id === 'loop_back').exposed).toBe(true);
  });

  test('a node that takes its own inputs gets one for the wire', () => {
    const { doc } = addNode(catalog, loop(), typeNamed('prompt_template'), { at: origin, wire: { side: 'outputs', end: end('each.current_item') } });
    expect(arrows(doc).at(-1)).toBe('each.current_item -> prompt_template.1.current_item');
    expect(setting(doc, 'prompt_template.1', 'autoescape')).toBe(false);
  });

  test('a node inserted on an edge takes both ends, and makes room', () => {
    const before = loop();
    const { doc } = addNode(catalog, before, typeNamed('sort'), { at: origin, edge: before.edges[0] });
    expect(arrows(doc).slice(-2)).toEqual(['list.items -> sort.1.items', 'sort.1.items -> each.items']);
    expect(doc.edges).toHaveLength(before.edges.length + 1);
    expect(['list', 'sort.1', 'each', 'after'].map((id) => findNode(doc, id).position.x)).toEqual([0, 300, 600, 1500]);
  });

  test('a node that cannot pass the value on is not inserted', () => {
    expect(addNode(catalog, loop(), typeNamed('boolean_gateway'), { at: origin, edge: loop().edges[0] })).toBeUndefined();
  });
});

describe('renaming', () => {
  test('tags follow a label, and templates are left alone', () => {
    const doc = renameNode(catalog, tagged(), 'fetch', 'Get "it"');
    expect(setting(doc, 'log', 'message')).toBe('Got {{ "Get \\"it\\"".json.id }}, {{ "fetch".body }}');
    expect(setting(doc, 'text', 'template')).toBe('{{ "FETCH" }}');
  });

  test('the tags of run labels follow too, and a part that is tested has no labels', () => {
    const labelsOf = (doc) => at(doc, 'metadata', 'orchestrator_settings', 'labels');
    const doc = { ...tagged(), metadata: { orchestrator_settings: { labels: { id: '{{ "FETCH".json.id }}' } } } };
    expect(labelsOf(renameNode(catalog, doc, 'fetch', 'Get'))).toEqual({ id: '{{ "Get".json.id }}' });
    expect(labelsOf(upTo(catalog, doc, 'text', {}).doc)).toBeUndefined();
  });

  test('a tag that a new name would make ambiguous turns to the id', () => {
    const before = attach(catalog, tagged(), 'outputs', end('text.trigger'), 'log').doc;
    expect(setting(renameNode(catalog, before, 'text', 'FETCH'), 'log', 'message')).toBe('Got {{ "fetch".json.id }}, {{ "fetch".body }}');
  });

  test('edges, tags and the interface follow an output, even through a name that is taken', () => {
    let history = historyOf(addToInterface(catalog, mapper(), 'outputs', end('map.n')));
    for (const name of ['', 'no', 'now']) history = apply(history, (doc) => setSetting(catalog, doc, 'map', 'dynamicOutputs', [{ name }, { name: 'no' }]), 'field');
    expect(arrows(history.doc).slice(1)).toEqual(['map.now -> log.message', 'map.no -> other.message']);
    expect(setting(history.doc, 'log', 'channel')).toBe('{{ "MAP".now }}');
    expect(at(interfaceOf(history.doc, 'outputs'), '0', 'bindings', '0', 'portId')).toBe('now');
    expect(history.past).toHaveLength(1);
  });

  test('expressions follow an input', () => {
    const doc = setSetting(catalog, mapper(), 'map', 'dynamicInputs', [{ name: 'rows' }]);
    expect(arrows(doc)[0]).toBe('source.items -> map.rows');
    expect(setting(doc, 'map', 'dynamicOutputs')[0]).toEqual({ name: 'n', value: "count(rows) + x.list + 'list'" });
  });

  test('reordering ports moves no edge, and removing one takes its edges', () => {
    expect(arrows(setSetting(catalog, mapper(), 'map', 'dynamicOutputs', [{ name: 'no' }, { name: 'n' }]))).toEqual(arrows(mapper()));
    expect(arrows(setSetting(catalog, mapper(), 'map', 'dynamicOutputs', [{ name: 'no' }])).slice(1)).toEqual(['map.no -> other.message']);
  });

  test("tags follow a workflow's input", () => {
    const before = addToInterface(catalog, build({ log: ['logger', { message: '{{ inputs.input.city }}' }] }), 'inputs', { node: '', port: '' });
    const doc = setInterfaceEntry(catalog, before, 'inputs', 0, { ...interfaceOf(before, 'inputs')[0], id: 'place' });
    expect(setting(doc, 'log', 'message')).toBe('{{ inputs.place.city }}');
  });
});

describe('editing', () => {
  test('undo and redo walk the steps, and a new edit ends the redoing', () => {
    const start = historyOf(loop());
    const removed = apply(start, (doc) => removeNodes(doc, new Set(['each'])));
    expect(arrows(removed.doc)).toEqual(['body.message -> tail.message']);
    expect(undo(undo(removed)).doc).toBe(start.doc);
    expect(redo(undo(removed)).doc).toBe(removed.doc);
    expect(apply(undo(removed), (doc) => ({ ...doc, name: 'Other' })).future).toEqual([]);
    expect(apply(start, (doc) => doc)).toBe(start);
  });

  test('a pasted copy has its own ids, names, edges and tags', () => {
    const before = tagged();
    const { doc, ids } = paste(catalog, before, readDoc(parse(stringify(excerpt(before, new Set(['fetch', 'log']))))), origin);
    expect(ids.map((id) => titleOf(findNode(doc, id)))).toEqual(['FETCH 2', 'LOG 2']);
    expect(arrows(doc).at(-1)).toBe('http_request.1.trigger -> logger.1.trigger');
    expect(setting(doc, 'logger.1', 'message')).toBe('Got {{ "FETCH 2".json.id }}, {{ "FETCH 2".body }}');
    expect(doc.nodes.slice(0, 3)).toEqual(before.nodes);
    expect(separate(catalog, doc)).toBe(doc);
  });

  test('H30: an edit works out anew only the shapes that it touches', () => {
    const doc = loop();
    const before = shapesOf(catalog, doc);
    const after = shapesOf(catalog, removeNodes(setSetting(catalog, doc, 'body', 'level', 'error'), new Set(['after'])));
    expect([...after.keys()].filter((id) => after.get(id) !== before.get(id))).toEqual(['each', 'body']);
  });

  test('layout runs from left to right, with nothing covered', () => {
    const heaped = moveNodes(loop(), new Map(loop().nodes.map(({ id }) => [id, origin])));
    for (const doc of [arrange(catalog, heaped), separate(catalog, heaped)]) {
      const boxes = [...boxesOf(catalog, doc).values()];
      expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
    }
    const xs = arrange(catalog, heaped).nodes.map(({ position }) => position.x);
    expect(xs).toEqual([0, 300, 600, 900, 600]);
  });

  test('a wire that skips a node does not pass under it', () => {
    const doc = arrange(catalog, build({ check: ['boolean_gateway'], ask: ['confirmation'], pay: ['text_input'] }, 'check.True -> ask.trigger', 'check.False -> pay.trigger', 'ask.True -> pay.trigger'));
    const { ask, pay } = Object.fromEntries(boxesOf(catalog, doc));
    expect(ask.y + ask.height).toBeLessThan(pay.y + shapesOf(catalog, doc).get('pay').inputs.find(({ id }) => id === 'trigger').y);
  });
});

describe('comparing and merging', () => {
  test('a comparison names what changed, and ignores moves', () => {
    const after = setSetting(catalog, removeNodes(arrange(catalog, loop()), new Set(['after'])), 'body', 'level', 'error');
    const { nodes, edges, union, workflow } = compare(loop(), after);
    expect([...nodes]).toEqual([
      ['body', { change: 'changed', differences: [{ name: 'level', before: 'info', after: 'error' }] }],
      ['after', { change: 'removed', differences: [] }],
    ]);
    expect([[...edges.values()], union.nodes.length, workflow]).toEqual([['removed'], 5, []]);
  });

  test('a setting called "label" is compared too', () => {
    expect(compare(loop(), setSetting(catalog, loop(), 'body', 'label', 'x')).nodes.get('body').differences).toEqual([{ name: 'label', after: 'x' }]);
  });

  test('H29: edits to different things are both kept', () => {
    const mine = addNode(catalog, setSetting(catalog, loop(), 'body', 'level', 'error'), typeNamed('sort'), { at: origin }).doc;
    const theirs = removeNodes(setSetting(catalog, loop(), 'body', 'channel', 'c'), new Set(['after']));
    const { doc, clashes } = merge(loop(), mine, theirs);
    expect(clashes).toEqual([]);
    expect(doc.nodes.map(({ id }) => id)).toEqual(['list', 'each', 'body', 'tail', 'sort.1']);
    expect(configOf(findNode(doc, 'body'))).toMatchObject({ level: 'error', channel: 'c' });
  });

  test('H29: edits to one thing clash', () => {
    const [mine, theirs] = ['error', 'debug'].map((level) => setSetting(catalog, loop(), 'body', 'level', level));
    expect(merge(loop(), mine, theirs).clashes).toEqual([['nodes', 'body', 'data', 'config', 'level']]);
    expect(merge(loop(), mine, removeNodes(loop(), new Set(['body']))).clashes).toEqual([['nodes', 'body']]);
  });
});

describe('testing a part', () => {
  const samples = { inputs: {}, outputs: new Map([['source', { items: [1, 2] }], ['map', { n: 2 }]]) };

  test('up to a node runs the loops before it, and nothing after it', () => {
    expect(upTo(catalog, loop(), 'after', {}).doc.nodes).toHaveLength(5);
    expect(upTo(catalog, loop(), 'body', {}).doc.nodes.map(({ id }) => id)).toEqual(['list', 'each', 'body']);
  });

  test('a node alone is given what its edges and tags would bring', () => {
    const { doc, inputs } = alone(catalog, mapper(), 'log', samples);
    expect([doc.nodes.length, inputs, setting(doc, 'log', 'channel')]).toEqual([1, { sample_1: 2, sample_2: 2 }, '{{ inputs.sample_2 }}']);
    expect(alone(catalog, mapper(), 'other', samples)).toBeUndefined();
  });

  test('fields read what is upstream', () => {
    const doc = mapper();
    expect(expressionData(catalog, doc, samples, findNode(doc, 'map'), 'dynamicOutputs')).toEqual({ list: [1, 2] });
    const data = tagData(catalog, doc, samples, findNode(doc, 'log'), 'channel');
    expect(Object.keys(data)).toEqual(['"MAP"', '"SOURCE"', 'inputs', 'run']);
    expect(data['"MAP"']).toEqual({ n: 2, no: null });
  });
});

test.each([
  ['order.rows[1].id', { shop: null, rows: [null, { id: 2, text: null }] }],
  ["order['shop'] ~ order?.rows[0]", { shop: 'Mill', rows: [{ id: 1, text: 'a' }] }],
  ['order.rows[-1].id', { shop: null, rows: [{ id: 1, text: 'a' }, { id: 2, text: 'b' }] }],
  ['order.rows.length', { shop: null, rows: [{ id: 1, text: 'a' }, { id: 2, text: 'b' }] }],
  ['order.keys()', { shop: 'Mill', rows: [{ id: 1, text: 'a' }, { id: 2, text: 'b' }] }],
  ['order.shop ~ size(order)', { shop: 'Mill', rows: [{ id: 1, text: 'a' }, { id: 2, text: 'b' }] }],
  ['1 + 1', null],
])('a preview of %s is sent only what it can read', (text, order) => {
  const doc = build({ read: ['json_to_data'], map: ['data_mapper', { dynamicInputs: [{ name: 'order' }] }] }, 'read.data -> map.order');
  const outputs = new Map([['read', { data: { shop: 'Mill', rows: [{ id: 1, text: 'a' }, { id: 2, text: 'b' }] } }]]);
  expect(previewData(catalog, doc, { outputs, inputs: {} }, findNode(doc, 'map'), 'dynamicOutputs', text)).toEqual({ order });
});
