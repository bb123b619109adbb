export * from './text';
export * from './value';
