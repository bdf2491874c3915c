import type { Routes } from '../context.js';

export const weaviateRoutes: Routes = async () => {};
