import type { Routes } from '../context.js';

export const neighborRoutes: Routes = async () => {};
