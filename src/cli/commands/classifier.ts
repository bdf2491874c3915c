import type { Command } from 'commander';

export function addClassifierCommand(_program: Command): void {}
