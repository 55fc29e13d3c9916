// Keeping the signed receipts that answers carry.

/** By game id. A `Map` will do, and so will anything that writes to a file or to `localStorage`. */
export interface ReceiptStore {
  get(game: string): string | null | undefined;
  set(game: string, receipt: string): unknown;
}

const MOST_IN_MEMORY = 10_000;

export class RecentReceipts extends Map<string, string> {
  override set(game: string, receipt: string): this {
    const [oldest] = this.keys();
    if (oldest && this.size >= MOST_IN_MEMORY && !this.has(game)) this.delete(oldest);
    return super.set(game, receipt);
  }
}

/** Takes any answer, or the data of any frame. */
export function noteReceipt(store: ReceiptStore, answer: any): void {
  const receipt = answer?.receipt ?? answer?.live?.receipt ?? answer?.game?.live?.receipt;
  const claims = claimsOf(receipt);
  // The first receipt for a version is the evidence, so a server must not be able to replace it.
  if (claims && claims.version > (claimsOf(store.get(claims.game))?.version ?? 0)) store.set(claims.game, receipt);
}

function claimsOf(receipt: unknown): { game: string; version: number } | undefined {
  if (typeof receipt !== "string") return undefined;
  try {
    return JSON.parse(atob((receipt.split(".")[1] ?? "").replace(/-/g, "+").replace(/_/g, "/")));
  } catch {
    return undefined;
  }
}
