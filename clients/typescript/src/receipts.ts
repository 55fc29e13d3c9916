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

/** Keeps an ended game's last receipt. Takes any answer, or the data of any frame. */
export function noteReceipt(store: ReceiptStore, answer: any): void {
  const receipt = answer?.live?.receipt ?? answer?.game?.live?.receipt ?? (answer?.status && answer.receipt);
  const game = gameOf(receipt);
  // The first ending is the evidence, so a server must not be able to replace it, even with a longer game.
  if (game && !store.get(game)) store.set(game, receipt);
}

function gameOf(receipt: unknown): string | undefined {
  if (typeof receipt !== "string") return undefined;
  try {
    const { game } = JSON.parse(atob((receipt.split(".")[1] ?? "").replace(/-/g, "+").replace(/_/g, "/")));
    // A store may make a file's name of it.
    return /^[0-9a-f-]{36}$/.test(game) ? String(game) : undefined;
  } catch {
    return undefined;
  }
}
