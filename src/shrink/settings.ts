export const SHRINK_DEFAULTS = { minCount: 1, generalWords: 8000, minOverlap: 0.2 } as const;
