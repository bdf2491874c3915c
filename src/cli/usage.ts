import type { Command } from 'commander';

/** Has a command and those under it name the cause of a slip, where Commander would name a consequence. */
export function clarifyUsageErrors(command: Command): void {
  const names = command.commands.map((inner) => inner.name());
  if (names.length > 0) command.showHelpAfterError(`After "${command.name()}" comes one of: ${names.join(', ')}.`);
  for (const inner of command.commands) clarifyUsageErrors(inner);

  // Commander looks for missing options before unknown ones, which hides that one was misspelt.
  const required = command.options.filter(({ mandatory }) => mandatory);
  for (const option of required) option.makeOptionMandatory(false);
  command.hook('preAction', () => {
    const missing = required.find((option) => command.getOptionValue(option.attributeName()) === undefined);
    if (missing) command.error(`error: required option '${missing.flags}' not specified`);
  });
}
