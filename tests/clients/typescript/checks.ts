// A program of a user's. Each check is run by name, with the server's address, and prints its result as JSON.
import { ApiError, type Bot, Client, type Game, Unreachable } from "turnbook-client";

const steady = { kind: "bot", bot: "steady" } as const;
const me = { kind: "me" } as const;

const modest: Bot = (game) => {
  const offers = game.you?.offers ?? [];
  const offer = offers.at(offers[0]?.type === "bid" ? -1 : 0);
  if (!offer) throw new Error("A seat that is waited for has an offer.");
  return offer.example;
};

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found = [];
  for await (const each of items) found.push(each);
  return found;
}

async function failure(call: () => Promise<unknown>): Promise<unknown> {
  try {
    return await call();
  } catch (error) {
    if (error instanceof ApiError) return [error.status, error.code, error.retryAfter ?? null];
    return error instanceof Unreachable ? "unreachable" : (error as Error).name;
  }
}

function money(game: Game): number[] {
  return game.ruleset === "solus-grid" && game.state ? game.state.companies.map((each) => each.money) : [];
}

export function neverRun(client: Client): void {
  // @ts-expect-error A command is required.
  client.sendCommand("id", {});
  // @ts-expect-error A bid's amount is a number.
  client.sendCommand("id", { command: { type: "bid", amount: "3" } });
  // @ts-expect-error There is no such filter.
  client.listGames({ tags: "winter" });
  // @ts-expect-error A game is required.
  client.getGame();
}

export const checks: Record<string, (url: string, token?: string) => Promise<unknown>> = {
  async tournament(url) {
    const [winner, loser] = [new Client(url), new Client(url)];
    await Promise.all([winner.signUp({ name: "Ana" }), loser.signUp({ name: "Ben" })]);
    const settings = { table_seats: 2, turn_seconds: 60, rounds: 2, rated: true };
    const cup = await winner.createTournament({ name: "Cup", ruleset: "solus-grid", format: "swiss", ...settings });
    await Promise.all([winner.joinTournament(cup), loser.joinTournament(cup)]);
    const givesUp: Bot = async (game, content) => {
      // Not before the winner has moved: a client keeps no receipt of a game that ended before it saw it.
      if (game.version > 4) await loser.resign(game);
      return modest(game, content);
    };
    const playing = [winner.playTournament(cup, modest), loser.playTournament(cup, givesUp)] as const;
    await winner.startTournament(cup);
    const [{ standings, rounds }] = await Promise.all(playing);
    const games = rounds.flatMap((round) => round.games.map((game) => game.id));
    const kept = games.map((game) => winner.receipts.get(game));
    await Promise.all(games.map((game) => winner.getReceipt(game, { at: 1 })));
    const rows = await winner.exportTable({ table: "results", host: "me" });
    return {
      standings: standings.map((each) => [each.name, each.points]),
      games,
      kept,
      afterwards: games.map((game) => winner.receipts.get(game)),
      rows: rows.trim().split("\n").length,
    };
  },

  async slowExport(url) {
    let left = 6;
    const trickle: typeof fetch = async (_, request) => {
      const body = new ReadableStream({
        async pull(stream) {
          await new Promise((resume) => setTimeout(resume, 200));
          request?.signal?.throwIfAborted();
          if (left--) stream.enqueue(new TextEncoder().encode("{}\n"));
          else stream.close();
        },
      });
      return new Response(body, { headers: { "Content-Type": "application/x-ndjson" } });
    };
    return new Client(url, { fetch: trickle, timeoutSeconds: 1, retrySeconds: 0 }).exportTable({ table: "moves" });
  },

  async community(url) {
    const [player, app, phone] = [new Client(url), new Client(url), new Client(url)];
    const { id } = await player.signUp({ name: "Zoë" });
    const pending = await app.authorize("An app", "https://app.example/back", "move");
    const approval = await player.approveApp(Object.fromEntries(new URL(pending.url).searchParams));
    const forged = await failure(() => app.finishLogin(pending, "/back?code=x&state=y"));
    const { scope } = await app.finishLogin(pending, approval.url);
    await phone.signIn({ link_code: (await player.createDeviceLink()).code });
    const same = [(await app.getMe()).id === id, (await phone.getMe()).id === id];
    const game = await phone.createGame({ ruleset: "solus-grid", seats: [me, me] });
    const first = await player.sendChat(game, { text: "One" });
    await player.sendChat(game, { text: "Two" });
    await player.deleteChat(game, { line: first.id });
    return {
      scope,
      same,
      forged,
      again: await failure(() => new Client(url).finishLogin(pending, approval.url)),
      said: (await all(player.listChat(game))).map((line) => line.text),
      seats: (await player.getChances(game)).chances.length,
    };
  },

  /** Plays and watches a game. The test restarts the server whenever the bot prints. */
  async wholeGame(url) {
    const client = new Client(url);
    await client.signUp({ name: "Zoë 🦊" });
    const game = await client.createGame({ ruleset: "solus-grid", seats: [me, steady, steady], seed: "types" });
    const watching = all(new Client(url).streamGame(game, { after: 0 }));
    let moves = 0;
    const ended = await client.playGame(game, async (now, content) => {
      if (++moves === 5 || moves === 15) {
        console.log("restart");
        // Until the server is gone, so that this very move has to be sent again.
        while (await fetch(`${url}/health/live`).catch(() => null)) await new Promise((go) => setTimeout(go, 20));
      }
      return modest(now, content);
    });
    const frames = await watching;
    const hashes = frames.flatMap((frame) => (frame.event === "entry" ? [frame.data.hash] : []));
    return { id: ended.id, moves, money: money(ended), hashes, last: frames.at(-1)?.event };
  },

  async routes(url) {
    const client = new Client(url);
    await client.signUp({ name: "Ada" });
    const games = [];
    for (const seed of ["a", "b", "c"]) games.push(await client.createGame({ ruleset: "solus-lost", seats: [me], seed }));
    const finished = await client.playGames(modest, { count: 3 });
    const [first] = games as [Game];
    const copy = await client.importRecord({ ...(await client.getRecord(first)), visibility: "private" });
    const token = await client.createToken({ scope: "read" });
    return {
      finished: finished.map((each) => each.status),
      records: (await all(client.listRecords({ host: "me", limit: 2 }))).length,
      entries: (await all(client.listEntries(first, { limit: 7 }))).length === (await client.getGame(first)).version,
      copy: copy.visibility,
      csv: (await client.getStatsCsv(first)).includes(","),
      rules: (await client.getRules("solus-lost")).startsWith("#"),
      revoked: (await client.revokeToken(token)) ?? null,
      afterTheEnd: await all(client.streamGame(first, {}, { lastEventId: "end" })),
      refused: await failure(() => client.resign(first)),
      refusedStream: await failure(() => all(new Client(url, { token: token.token }).streamNotices())),
      otherRoute: await failure(() => client.getGame("..")),
      aborted: await failure(() => all(client.streamNotices({}, { signal: AbortSignal.timeout(100) }))),
    };
  },

  /** A bot agrees to its rival's undo and pause, and declines to abandon. */
  async questions(url) {
    const [host, guest, stop] = [new Client(url), new Client(url), new AbortController()];
    await Promise.all([host.signUp({ name: "Host" }), guest.signUp({ name: "Guest" })]);
    const game = await host.createGame({ ruleset: "solus-grid", seats: [me, { kind: "open" }], seed: "ask" });
    await guest.joinGame(game);
    const playing = failure(() => guest.playGame(game, modest, { signal: stop.signal }));
    const settled = async (done: (now: Game) => boolean) => {
      for await (const frame of host.streamGame(game)) if (frame.event === "game" && done(frame.data)) return frame.data;
      throw new Error("The game has ended.");
    };
    const before = await settled((now) => now.waiting_on.includes(0));
    await host.sendCommand(game, { command: await modest(before, await host.getGameContent(game)) });
    await settled((now) => now.waiting_on.includes(0));
    await host.undo(game, { to: before.version, ask: true });
    const undone = await settled((now) => !now.undo_request);
    const answers = [JSON.stringify(undone.state) === JSON.stringify(before.state)];
    for (const type of ["abandon", "pause"] as const) {
      await host.propose(game, { type });
      answers.push(Boolean((await settled((now) => !now.proposal)).paused));
    }
    stop.abort();
    return [...answers, await playing];
  },

  /** Through a proxy that spoils the requests, in this order. */
  async retries(url, token) {
    const client = new Client(url, { token });
    const create = async () => (await client.createGame({ ruleset: "solus-grid", seats: [me, me, me] })).id;
    const first = await create();
    const failures = [
      await failure(() => client.createToken({ scope: "read" })),
      await failure(() => client.getMe()),
      await failure(() => client.getMe()),
    ];
    // Last, since a slow answer now costs a try too, which would take a fault meant for another request.
    client.timeoutSeconds = 1;
    return [[first, await create()], failures];
  },
};
