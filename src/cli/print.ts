/** Escapes control characters, so that a word from a file cannot forge a line or command the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, undefined, process.stdout.isTTY ? 2 : undefined));
}

/** Prints rows in aligned columns. */
export function printTable(rows: readonly (readonly (string | number)[])[]): void {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column])).join('  ');
  console.log(cells.map((row) => line(row).trimEnd()).join('\n'));
}
