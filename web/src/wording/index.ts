import { apis } from './apis';
import { bundles } from './bundles';
import { chat } from './chat';
import { coding } from './coding';
import { common } from './common';
import { consolePages } from './console';
import { admin } from './consoleAdmin';
import { credentials, curl } from './credentials';
import { doctor } from './doctor';
import { editor } from './editor';
import { files } from './files';
import { forms } from './forms';
import { graph } from './graph';
import { hooks } from './hooks';
import { mail } from './mail';
import { schedules } from './schedules';
import { testMode } from './testMode';
import { memory } from './memory';
import { visit } from './visit';
import { monitoring, support } from './monitoring';
import { models } from './models';
import { assistant, mcp } from './mcp';

/**
 * All of the app's wording, a file for each area. A translation is another value of the type `Wording`.
 * A sentence with a variable part is a function, so that a language can order it as it likes.
 */
export const t = { ...common, editor, doctor, graph, chat, visit, monitoring, support, memory, files, forms, hooks, credentials, curl, mail, schedules, testMode, models, console: consolePages, mcp, coding, apis, bundles, assistant, admin };

export type Wording = typeof t;
export * from './format';
