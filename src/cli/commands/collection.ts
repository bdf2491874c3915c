import type { Command } from 'commander';

export function addCollectionCommand(_program: Command): void {}
