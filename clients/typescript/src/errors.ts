import type { Schemas } from "./types.js";

/** The base class of `ApiError`, `Unreachable` and `LoginFailed`. */
export class TurnbookError extends Error {}

/** No usable answer came in time. A change that was asked for may or may not have been made. */
export class Unreachable extends TurnbookError {
  override name = "Unreachable";
}

/** The player did not let the app in, or the browser came back with something else. */
export class LoginFailed extends TurnbookError {
  override name = "LoginFailed";
}

/** The server answered with an error. After a 4xx nothing has changed. */
export class ApiError extends TurnbookError {
  override name = "ApiError";

  constructor(
    readonly status: number,
    /** Stable, such as `bid_too_low`. It is `http_error` if the response came from a proxy, not Turnbook. */
    readonly code: string,
    /** An explanation that can be shown to the user. Its wording may change. */
    readonly detail: string,
    /** With `invalid_request`: each thing that is wrong. */
    readonly errors: Schemas["Fault"][] = [],
    /** The seconds that the server asked us to wait, if it did. */
    readonly retryAfter?: number,
  ) {
    super(`${detail} (${status} ${code})`);
  }
}

/** The error that a failed response describes. */
export function errorOf(response: Response, text: string): ApiError {
  const retryAfter = secondsOf(response.headers.get("Retry-After"));
  try {
    // OAuth's routes name these two fields in their own way.
    const { error, error_description, code = error, detail = error_description, errors } = JSON.parse(text);
    if (typeof code === "string" && typeof detail === "string") {
      return new ApiError(response.status, code, detail, errors, retryAfter);
    }
  } catch {
    // A proxy's own page.
  }
  const detail = `${response.url.split("?")[0]} answered ${response.status}.`;
  return new ApiError(response.status, "http_error", detail, [], retryAfter);
}

function secondsOf(retryAfter: string | null): number | undefined {
  if (retryAfter === null) return undefined;
  const seconds = /^\d+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds));
}
