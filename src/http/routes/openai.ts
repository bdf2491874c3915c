import type { Routes } from '../context.js';

export const openAiRoutes: Routes = async () => {};
