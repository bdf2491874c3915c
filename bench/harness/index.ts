export * from './cleanup.js';
export * from './commands.js';
export * from './data.js';
export * from './load.js';
export * from './memory.js';
export * from './report.js';
export * from './servers.js';
export * from './settings.js';
