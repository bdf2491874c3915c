import type { Command } from 'commander';

export function addPullCommand(_program: Command): void {}
