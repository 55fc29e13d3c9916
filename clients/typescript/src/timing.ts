import { ApiError, type TurnbookError } from "./errors.js";

const LONGEST_PAUSE_SECONDS = 5;
// A longer delay makes setTimeout fire at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Growing pauses between retries, for up to `seconds` after the first failure. */
export class Backoff {
  private deadline?: number;
  private pause = 0.05;

  constructor(private readonly seconds: number) {}

  /** Waits until the next try, or throws the failure if there is no time for one. */
  async waitAfter(failure: TurnbookError, signal?: AbortSignal): Promise<void> {
    const now = performance.now() / 1000;
    this.deadline ??= now + this.seconds;
    const asked = (failure instanceof ApiError && failure.retryAfter) || 0;
    if (now >= this.deadline || asked > this.seconds) throw failure;
    this.pause = Math.min(this.pause * 2, LONGEST_PAUSE_SECONDS);
    const timer = new Timer(asked + Math.min(this.pause * (0.5 + Math.random() / 2), this.deadline - now), signal);
    if (!timer.signal.aborted) await new Promise((resolve) => timer.signal.addEventListener("abort", resolve));
    signal?.throwIfAborted();
  }
}

/** A signal that aborts after some seconds, or when the caller's does. */
export class Timer {
  private readonly controller = new AbortController();
  private timeout?: ReturnType<typeof setTimeout>;
  readonly signal = this.controller.signal;

  constructor(
    private readonly seconds: number,
    private readonly outer?: AbortSignal,
  ) {
    this.start();
    outer?.addEventListener("abort", this.end);
    if (outer?.aborted) this.end();
  }

  start(): void {
    this.stop();
    this.timeout = setTimeout(this.end, Math.min(this.seconds * 1000, LONGEST_TIMER_MS));
  }

  stop(): void {
    clearTimeout(this.timeout);
  }

  /** Aborts the signal, and with it any request that is still open. */
  readonly end = (): void => {
    this.stop();
    this.outer?.removeEventListener("abort", this.end);
    this.controller.abort(new Error(`nothing came within ${this.seconds} s`));
  };
}
