import type { Routes } from '../context.js';

export const collectionRoutes: Routes = async () => {};
