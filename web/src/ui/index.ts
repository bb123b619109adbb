// Markdown is left out, so that only the pages that show it load its parser.
export * from './Button';
export * from './confirm';
export * from './Dialog';
export * from './FileView';
export * from './Icon';
export * from './JsonView';
export * from './Menu';
export * from './Page';
export * from './states';
export * from './Status';
export * from './Tabs';
export * from './toast';
export * from './transfer';
