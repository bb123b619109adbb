import './console.css';

export * from './changes';
export * from './fields';
export * from './lists';
export * from './typed';
