import type { Routes } from '../context.js';

export const classifyRoutes: Routes = async () => {};
