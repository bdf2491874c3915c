import type { Command } from 'commander';

export function addShrinkCommand(_program: Command): void {}
