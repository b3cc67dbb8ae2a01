import type { FastifyReply, FastifyRequest } from 'fastify';
import { UsageError } from '../base/errors.js';
import { describeLimit } from '../base/limits.js';
import { maskedStart } from '../base/secrets.js';

/** What a visitor is told in place of an answer. */
export class Refusal extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
    /** In seconds. */
    readonly retryAfter?: number,
  ) {
    super(maskedStart(message, 500));
  }

  /** `error` is what AgentRoot's server sends, and `message` what its client shows. */
  toJSON(): { error: string; message: string; retryAfter?: number } {
    return { error: this.message, message: this.message, retryAfter: this.retryAfter };
  }
}

/** A fault of ours goes to the log, and the visitor learns only the request's id. */
export function refusalFor(error: unknown, request: FastifyRequest): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof UsageError) return new Refusal(400, error.message);
  const { statusCode = 500, message } = error as Error & { statusCode?: number };
  if (statusCode === 413) return new Refusal(413, `the body is over ${describeLimit('requestBytes')}`);
  if (statusCode < 500) return new Refusal(statusCode, message);
  request.log.error({ err: error }, 'request failed');
  return new Refusal(500, `the registry failed to answer; its log has the cause under ${request.id}`);
}

export function refuse(reply: FastifyReply, { statusCode, retryAfter }: Refusal): FastifyReply {
  if (retryAfter !== undefined) reply.header('retry-after', retryAfter);
  return reply.code(statusCode).header('cache-control', 'no-store');
}

export function sendRefusal(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const refusal = refusalFor(error, request);
  refuse(reply, refusal).type('application/json').send(refusal.toJSON());
}
