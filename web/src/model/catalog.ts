import { asObject, at, type JsonObject } from '../json';
import { typeIdOf, type DocNode } from './document';

interface DeclaredPort {
  id: string;
  name: string;
  dataType: string;
  description?: string;
  required?: boolean;
  exposedByDefault?: boolean;
  displayOrder?: number;
}

/** A catalogue entry. The editor goes by its schemas and capabilities, and never by its id. */
export interface NodeType {
  id: string;
  name: string;
  description: string;
  category: string;
  icon: string;
  color?: string;
  tags: string[];
  /** False where the user lacks the permission that the type needs. */
  available?: boolean;
  inputs: DeclaredPort[];
  outputs: DeclaredPort[];
  config: JsonObject;
  configSchema: JsonObject;
  uiSchema?: JsonObject | null;
  capabilities: string[];
}

export interface Category {
  name: string;
  label: string;
  icon?: string;
  color?: string;
}

export interface PortConfig {
  dataTypes: { id: string; name: string; color: string; aliases?: string[] }[];
  compatibilityRules: { from: string; to: string }[];
}

export interface AddedPort {
  name: string;
  label?: string;
  description?: string;
  dataType?: string;
}

/** The ports that a node's settings give it. */
export interface AddedPorts {
  inputs: AddedPort[];
  outputs: AddedPort[];
  branches: string[];
}

export interface Catalog {
  types: ReadonlyMap<string, NodeType>;
  categories: Category[];
  lanes: PortConfig;
  /** By node id, the ports that only its processor knows of, such as a branch "else". */
  unlisted: ReadonlyMap<string, AddedPorts>;
}

export function catalogOf(types: NodeType[], categories: Category[], lanes: PortConfig): Catalog {
  return { types: new Map(types.map((type) => [type.id, type])), categories, lanes, unlisted: new Map() };
}

export const typeOf = (catalog: Catalog, node: DocNode): NodeType | undefined => catalog.types.get(typeIdOf(node));

export const can = (type: NodeType | undefined, capability: string): boolean => type?.capabilities.includes(capability) ?? false;

export const settingSchema = (type: NodeType | undefined, name: string): JsonObject => asObject(at(type?.configSchema, 'properties', name));

export const hasSetting = (type: NodeType | undefined, name: string): boolean => at(type?.configSchema, 'properties', name) !== undefined;

/** The settings that list a node's own ports (SCH-5). */
export const portLists = { inputs: 'dynamicInputs', outputs: 'dynamicOutputs', branches: 'branches' } as const;

export function takesFlowTags(type: NodeType | undefined, name: string): boolean {
  const schema = settingSchema(type, name);
  return can(type, 'resolves_flow_tags') && schema.configurable === true && schema['x-flow-tags'] !== false && !Object.values<string>(portLists).includes(name);
}

const laneOf = (catalog: Catalog, id: string): PortConfig['dataTypes'][number] | undefined =>
  catalog.lanes.dataTypes.find((lane) => lane.id === id || lane.aliases?.includes(id));

export const laneName = (catalog: Catalog, id: string): string => laneOf(catalog, id)?.name ?? id;

/** Colours come from imported files, so only a plain colour reaches a style. */
export function safeColor(color: string | undefined): string {
  return color && /^(#[\da-f]{3,8}|var\(--fd-node-[a-z]+\))$/i.test(color) ? color.replace(/\)$/, ', var(--fd-node-slate))') : 'var(--fd-node-slate)';
}

export const laneColor = (catalog: Catalog, id: string): string => safeColor(laneOf(catalog, id)?.color);

export function typeColor(catalog: Catalog, type: NodeType | undefined): string {
  return safeColor(type?.color ?? catalog.categories.find((category) => category.name === type?.category)?.color);
}

/** Whether an output of one lane may enter an input of another (SCH-39). A lane that is not served counts as "mixed". */
export function lanesFit(catalog: Catalog, output: string, input: string): boolean {
  const [from, to] = [output, input].map((id) => laneOf(catalog, id)?.id ?? 'mixed');
  return from === to || catalog.lanes.compatibilityRules.some((rule) => rule.from === from && rule.to === to);
}
