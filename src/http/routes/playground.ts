import type { Routes } from '../context.js';

export const playgroundRoutes: Routes = async () => {};
