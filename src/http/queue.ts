import { type Readable, Transform } from 'node:stream';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Catalog } from '../catalog/catalog.js';
import { flagOf, WordwellError } from '../errors.js';
import { PART_LENGTH } from '../model/text-pooler.js';
import { checkLimit } from './limits.js';
import type { AppSettings } from './settings.js';

/** Roughly what a number takes in JSON. */
const BYTES_PER_VALUE = 12;
/** Bodies and replies this small cost no more than their connection does, and lookups should never be refused. */
const FREE_BYTES = 16_384;

/** One short text takes less time than its place in the queue would. */
export const skipsQueue = (texts: readonly string[]): boolean => texts.length === 1 && texts[0].length <= PART_LENGTH;

/** Bounds the long work and the bytes that one worker has taken on, and refuses the rest at once. */
export class Queue {
  /** Long requests in progress. */
  depth = 0;
  bytes = 0;

  constructor(
    readonly catalog: Catalog,
    readonly settings: AppSettings,
  ) {}

  /** Counts each large body: from before it is read if its length is known, and else as it arrives. */
  admitBodies(app: FastifyInstance): void {
    app.addHook('preParsing', (request, reply, body, done) => {
      if (request.method === 'GET') return done();
      if (request.headers['transfer-encoding']) return done(null, this.#counted(body, reply));
      const bytes = Number(request.headers['content-length'] ?? 0);
      if (bytes <= this.settings.maxBodyBytes) this.reserve(reply, bytes);
      done();
    });
  }

  /** Counts memory that a request holds until its reply has been read. */
  reserve(reply: FastifyReply, bytes: number): void {
    if (bytes > FREE_BYTES && !this.#openAccount(reply)(bytes)) throw overloaded('maxQueueBytes');
  }

  /** Checks the size of a reply before it is computed, and counts it until the client has read it. */
  expectValues(reply: FastifyReply, values: number, field: string): void {
    checkLimit(this.settings, 'maxReplyValues', values, field);
    this.reserve(reply, values * BYTES_PER_VALUE);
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

  #counted(body: Readable, reply: FastifyReply): Readable {
    const hold = this.#openAccount(reply);
    let bytes = 0;
    const counter = new Transform({
      transform(chunk: Buffer, _encoding, done): void {
        bytes += chunk.length;
        done(bytes <= FREE_BYTES || hold(bytes) ? null : overloaded('maxQueueBytes'), chunk);
      },
    });
    // Not `pipeline`, which would close the socket before a refusal is sent. Fastify stops listening once it refuses.
    body.on('error', (error) => counter.destroy(error));
    return body.pipe(counter.on('error', () => {}));
  }

  /** Gives a function that sets what a request holds, or returns false if there is no room. Alone, anything fits. */
  #openAccount(reply: FastifyReply): (bytes: number) => boolean {
    const { socket } = reply.request.raw;
    if (socket.destroyed) return () => true;
    let [held, closed] = [0, false];
    const release = (): void => {
      this.bytes -= held;
      [held, closed] = [0, true];
      socket.off('close', release);
    };
    // A pipelined reply that never got its turn does not close; only its socket does.
    reply.raw.once('close', release);
    socket.setMaxListeners(0).once('close', release);
    return (bytes) => {
      if (closed) return true;
      const others = this.bytes - held;
      if (others > 0 && others + bytes > this.settings.maxQueueBytes) return false;
      [this.bytes, held] = [others + bytes, bytes];
      return true;
    };
  }
}

function overloaded(limit: string): WordwellError {
  return new WordwellError('overloaded', `The server is at its ${flagOf(limit)} limit. Try again shortly.`);
}
