import { statfsSync } from 'node:fs';

const NEARLY_FULL_BYTES = 2 ** 20;

/** Whether a write in `folder` failed for lack of room. It goes by the message, which is all that LMDB and threads keep. */
export function isDiskFull(error: unknown, folder: string): boolean {
  const message = String(error);
  if (/\b(ENOSPC|EDQUOT|EFBIG)\b|No space left|quota exceeded|File too large/.test(message)) return true;
  // LMDB reports a write that was cut short as an I/O error.
  if (!message.includes('Input/output error')) return false;
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize < NEARLY_FULL_BYTES;
}
