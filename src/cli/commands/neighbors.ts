import type { Command } from 'commander';

export function addNeighborsCommand(_program: Command): void {}
