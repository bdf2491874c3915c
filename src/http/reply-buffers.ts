import type { FastifyReply } from 'fastify';

const MIN_KEPT_BYTES = 1 << 16;
const MAX_KEPT_BYTES = 1 << 22;
const MAX_SPARES = 8;

const spares: Buffer[] = [];

/**
 * At least `bytes` of memory, not zeroed, to write a reply into. Large ones are used again once they are sent,
 * because faulting in fresh pages costs as much as filling them.
 */
export function borrowBuffer(reply: FastifyReply, bytes: number): Buffer {
  if (bytes < Buffer.poolSize / 2) return Buffer.allocUnsafe(bytes);
  if (bytes < MIN_KEPT_BYTES || bytes > MAX_KEPT_BYTES) return Buffer.allocUnsafeSlow(bytes);
  const spare = spares.pop();
  const buffer = spare && spare.length >= bytes ? spare : Buffer.allocUnsafeSlow(2 ** Math.ceil(Math.log2(bytes)));
  reply.raw.once('finish', () => {
    // `inject` has no real socket, and keeps the bytes instead of copying them out.
    if (reply.request.raw.socket.bytesWritten && spares.length < MAX_SPARES) spares.push(buffer);
  });
  return buffer;
}
