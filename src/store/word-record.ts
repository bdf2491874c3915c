/** A value in the words table: the rank (u32), the count (f64), then the encoded row. */
export const ROW_START = 12;

export interface WordEntry {
  /** 0 is the most frequent word. */
  readonly rank: number;
  readonly count: number;
}

export function writeEntry(rank: number, count: number, record: Buffer, at: number): void {
  record.writeUInt32LE(rank, at);
  record.writeDoubleLE(count, at + 4);
}

export function readEntry(record: Buffer): WordEntry {
  return { rank: record.readUInt32LE(0), count: record.readDoubleLE(4) };
}
