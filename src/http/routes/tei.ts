import type { Routes } from '../context.js';

export const teiRoutes: Routes = async () => {};
