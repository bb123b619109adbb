import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as mdi from '@mdi/js';
import type { Plugin } from 'vite';

const moduleId = 'virtual:icons';
const root = join(import.meta.dirname, '..');

function namesInUse(): string[] {
  const sources = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /(?<!\.test|\.d)\.tsx?$/.test(file))
    .map((file) => join(root, 'src', file));
  const text = [...sources, join(root, 'build/node-icons.txt')].map((file) => readFileSync(file, 'utf8')).join('\n');
  return [...new Set(text.match(/\bmdi:[a-z0-9-]+/g))].sort();
}

function pathOf(name: string): string {
  const paths: Record<string, unknown> = mdi;
  const path = paths[name.replace(/[:-](.)/g, (_, first: string) => first.toUpperCase())];
  if (typeof path !== 'string') throw new Error(`There is no icon ${name}.`);
  return path;
}

/** Bundles the icons that the source names, and those of node-icons.txt, out of some 7,000. */
export function icons(): Plugin {
  return {
    name: 'icons',
    resolveId: (id) => (id === moduleId ? `\0${moduleId}` : undefined),
    load(id) {
      if (id !== `\0${moduleId}`) return undefined;
      return `export default new Map(${JSON.stringify(namesInUse().map((name) => [name, pathOf(name)]))})`;
    },
  };
}
