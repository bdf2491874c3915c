import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Catalog } from '../catalog/catalog.js';
import { flagOf, WordwellError } from '../errors.js';
import { checkLimit } from './limits.js';
import type { AppSettings } from './settings.js';

/** Roughly what a number takes in JSON. */
const BYTES_PER_VALUE = 12;
/** Bodies and replies this small cost no more than their connection does, and lookups should never be refused. */
const FREE_BYTES = 16_384;

/** Bounds the long work and the bytes that one worker has taken on, and refuses the rest at once. */
export class Queue {
  /** Long requests in progress. */
  depth = 0;
  bytes = 0;

  constructor(
    readonly catalog: Catalog,
    readonly settings: AppSettings,
  ) {}

  /** Counts each large body from before it is read. */
  admitBodies(app: FastifyInstance): void {
    const { maxBodyBytes } = this.settings;
    app.addHook('onRequest', (request, reply, done) => {
      if (request.method === 'GET') return done();
      const { headers } = request;
      const bytes = headers['transfer-encoding'] ? maxBodyBytes : Number(headers['content-length'] ?? 0);
      if (bytes > FREE_BYTES && bytes <= maxBodyBytes) this.#reserve(reply, bytes);
      done();
    });
  }

  /** Checks the size of a reply before it is computed, and counts it until the client has read it. */
  expectValues(reply: FastifyReply, values: number, field: string): void {
    checkLimit(this.settings, 'maxReplyValues', values, field);
    if (values * BYTES_PER_VALUE > FREE_BYTES) this.#reserve(reply, values * BYTES_PER_VALUE);
  }

  /**
   * Runs work that spans more than one turn of the event loop. Its models stay open through a reload, and its signal
   * aborts when the client has gone or the time is up.
   */
  async run<Result>(reply: FastifyReply, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    if (this.depth >= this.settings.maxQueue) throw overloaded('maxQueue');
    const abort = new AbortController();
    const { timeout } = this.settings;
    const giveUp = (why: string): void => abort.abort(new WordwellError('timed_out', why));
    const timer = setTimeout(
      giveUp,
      timeout * 1000,
      `No answer within ${timeout} s. Ask for less, or raise --timeout.`,
    );
    const onClose = (): void => giveUp('The client has gone.');
    reply.raw.once('close', onClose);
    this.depth++;
    try {
      return await this.catalog.hold(work(abort.signal));
    } catch (error) {
      throw abort.signal.aborted ? abort.signal.reason : error;
    } finally {
      this.depth--;
      clearTimeout(timer);
      reply.raw.off('close', onClose);
    }
  }

  #reserve(reply: FastifyReply, bytes: number): void {
    const { socket } = reply.request.raw;
    if (socket.destroyed) return;
    if (this.bytes > 0 && this.bytes + bytes > this.settings.maxQueueBytes) throw overloaded('maxQueueBytes');
    let held = bytes;
    const release = (): void => {
      this.bytes -= held;
      held = 0;
      socket.off('close', release);
    };
    this.bytes += bytes;
    // A pipelined reply that never got its turn does not close; only its socket does.
    reply.raw.once('close', release);
    socket.setMaxListeners(0).once('close', release);
  }
}

function overloaded(limit: string): WordwellError {
  return new WordwellError('overloaded', `The server is at its ${flagOf(limit)} limit. Try again shortly.`);
}
