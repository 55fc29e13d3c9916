// What an app keeps while a player is at the consent page.
import { LoginFailed } from "./errors.js";

export type AppScope = "read" | "move" | "play";

/** Plain JSON, so a page can keep it in `sessionStorage`. */
export interface PendingLogin {
  /** The consent page. */
  url: string;
  clientId: string;
  redirectUri: string;
  state: string;
  verifier: string;
}

export async function beginLogin(server: string, clientId: string, redirectUri: string, scope: AppScope): Promise<PendingLogin> {
  const random = () => base64url(crypto.getRandomValues(new Uint8Array(32)));
  const [state, verifier] = [random(), random()];
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  const query = new URLSearchParams({
    response_type: "code",
    client_id: clientId,
    redirect_uri: redirectUri,
    scope,
    state,
    code_challenge: base64url(new Uint8Array(digest)),
    code_challenge_method: "S256",
  });
  return { url: `${server}/oauth/authorize?${query}`, clientId, redirectUri, state, verifier };
}

export function codeIn(returnedUrl: string, pending: PendingLogin): string {
  const query = new URL(returnedUrl, pending.redirectUri).searchParams;
  if (query.get("state") !== pending.state) throw new LoginFailed("That address is not the answer to this login.");
  const code = query.get("code");
  if (!code) throw new LoginFailed(query.get("error_description") ?? "The player did not allow it.");
  return code;
}

function base64url(bytes: Uint8Array): string {
  return btoa(String.fromCharCode(...bytes)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
