import { admin } from './admin';
import { apis } from './apis';
import { assistant } from './assistant';
import { bulk } from './bulk';
import { bundles } from './bundles';
import { chat } from './chat';
import { coding } from './coding';
import { common } from './common';
import { consolePages } from './console';
import { credentials } from './credentials';
import { curl } from './curl';
import { doctor } from './doctor';
import { editor } from './editor';
import { files } from './files';
import { forms } from './forms';
import { graph } from './graph';
import { hooks } from './hooks';
import { mail } from './mail';
import { mcp } from './mcp';
import { memory } from './memory';
import { models } from './models';
import { monitoring } from './monitoring';
import { schedules } from './schedules';
import { testMode } from './testMode';
import { visit } from './visit';

/**
 * All of the app's wording, a file for each area. A translation is another value of the same type.
 * A sentence with a variable part is a function, so that a language can order it as it likes.
 */
export const t = { ...common, admin, apis, assistant, bulk, bundles, chat, coding, console: consolePages, credentials, curl, doctor, editor, files, forms, graph, hooks, mail, mcp, memory, models, monitoring, schedules, testMode, visit };

export * from './format';
