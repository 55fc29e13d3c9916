export interface RawFrame {
  event: string;
  id: string;
  // The stream's own type is put on it by the method that yields it.
  data: any;
}

/** Parses the server-sent events of one connection. An incomplete frame is never yielded. */
export class EventReader {
  private readonly decoder = new TextDecoder();
  private partialLine = "";
  private fields: [string, string][] = [];

  constructor(public lastId?: string) {}

  /** Yields the frames that this chunk completes. */
  *feed(chunk: Uint8Array): Generator<RawFrame> {
    const lines = (this.partialLine + this.decoder.decode(chunk, { stream: true })).split(/\r?\n/);
    this.partialLine = lines.pop() ?? "";
    for (const line of lines) {
      if (line) {
        const [, name = "", value = ""] = /^([^:]*):? ?(.*)$/s.exec(line) ?? [];
        this.fields.push([name, value]);
        continue;
      }
      const fields = this.fields.splice(0);
      const { id = this.lastId, event = "message" } = Object.fromEntries(fields);
      const data = fields.flatMap(([name, value]) => (name === "data" ? [value] : [])).join("\n");
      this.lastId = id;
      if (data) yield { event, id: id ?? "", data: JSON.parse(data) };
    }
  }
}

// For each notice that a new connection may repeat, the field that tells it from the next of its kind.
const IDENTITIES: Record<string, string> = {
  invited: "seat",
  started: "version",
  turn: "prompt",
  deadline_near: "prompt",
  timed_out: "version",
  undo_request: "id",
  proposal: "id",
};

/** A filter that drops repeated notices. The server begins each connection with every open turn and question. */
export function newNotices(): (frame: RawFrame) => boolean {
  // By game, then by event and seat: what identified the last such notice.
  const seen = new Map<string, Map<string, unknown>>();
  return ({ event, data }) => {
    const field = IDENTITIES[event];
    if (event === "finished") seen.delete(data.game);
    if (!field) return true;
    const ofGame = seen.get(data.game) ?? new Map<string, unknown>();
    const [key, identity] = [`${event} ${data.seat}`, data[field]];
    if (ofGame.get(key) === identity) return false;
    seen.set(data.game, ofGame.set(key, identity));
    return true;
  };
}
