// The parts of the API that the shell reads, and the contract between the shell and a ruleset's folder.

/** @import { Child } from "./dom.js" */

/**
 * @typedef {{ type: string, [field: string]: any }} Command
 * @typedef {{ type: string, text: string, example: Command, [field: string]: any }} Offer
 * @typedef {{ type: string, text: string, [field: string]: any }} GameEvent
 * @typedef {{ seat: number, place: number, won: boolean, score: number, tiebreak: number[], resigned: boolean }} Placing
 */

/**
 * @typedef {object} Seat
 * @property {number} seat
 * @property {string} name
 * @property {string} colour
 * @property {string | null} player
 * @property {string | null} bot
 * @property {boolean} open
 * @property {string | null} kept_for
 * @property {boolean} resigned
 * @property {string} label
 * @property {boolean} [can_return]
 * @property {boolean} [declined]
 */

/**
 * @typedef {object} Entry
 * @property {number} version
 * @property {string} time
 * @property {number | null} seat
 * @property {string} by
 * @property {Command} command
 * @property {GameEvent[]} events
 * @property {number} [undone_by]
 * @property {"standing_order"} [via]
 * @property {any} [state]
 */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {string} ruleset
 * @property {any} options
 * @property {"waiting" | "playing" | "finished" | "abandoned"} status
 * @property {number} version
 * @property {string} hash
 * @property {string} host
 * @property {Seat[]} seats
 * @property {number[]} waiting_on
 * @property {{ id: number, seat: number, to: number, waiting_on: number[] } | null} undo_request
 * @property {{ ranking: Placing[] } | null} outcome
 * @property {string} visibility
 * @property {string[]} [warnings]
 * @property {string} undo
 * @property {boolean} rated
 * @property {number | null} turn_seconds
 * @property {number | null} bank_seconds
 * @property {number[]} [banks_ms]
 * @property {{ from: string, to: string } | null} night
 * @property {string} on_timeout
 * @property {boolean} advice
 * @property {string | null} title
 * @property {boolean} paused
 * @property {{ id: number, type: string, seat: number | null, proposed_by: number, waiting_on: number[] } | null} proposal
 * @property {number} [claimed_by]
 * @property {number[]} [played_by]
 * @property {boolean} [conceded_early]
 * @property {string[]} tags
 * @property {string} updated_at
 * @property {number} watch_delay_seconds
 * @property {number} progress
 * @property {number[]} standings
 * @property {{ deadlines: { seat: number, at: string }[], watchers: number, pace_ms: number, standing_order?: any, rematch?: string, sealed?: boolean, receipt?: string }} [live]
 * @property {{ id: string, round: number, table: number, duplicate: boolean }} [tournament]
 * @property {string} [invite]
 * @property {string} [watch_key]
 * @property {any} state
 * @property {{ seat: number, prompt: string, offers: Offer[], seats: number[] } | null} you
 */

/**
 * @typedef {object} Ruleset
 * @property {string} id
 * @property {string} name
 * @property {number} min_seats
 * @property {number} max_seats
 * @property {string[]} bots
 * @property {{ id: string, name: string, description: string }[]} bot_profiles
 * @property {string} stand_in
 * @property {string} adviser
 * @property {any} options A JSON Schema.
 */

/**
 * What a table is drawn from. It is rebuilt for each redraw.
 * @template [State=any]
 * @template [Content=any]
 * @typedef {object} Context
 * @property {Game} game
 * @property {State} state
 * @property {Content} content The game's own, from /v1/games/{id}/content.
 * @property {Entry[]} entries The log up to this state.
 * @property {number | null} seat The seat whose view this is. Null for a spectator and in a replay.
 * @property {Offer[]} offers
 * @property {boolean} myTurn
 * @property {boolean} replay
 * @property {Record<string, any>} draft Holds the player's choices, as JSON values, until the next prompt. It outlasts a reload.
 * @property {Command | null} hint The command of the hint that is shown.
 * @property {(command: Command) => Promise<void>} send
 * @property {(command: Command) => Promise<any>} preview Cached until the game's next entry.
 * @property {(command: Command) => any} peek The cached preview, or undefined while it is fetched. The page is redrawn when it arrives.
 * @property {(command: Command) => string | undefined} refusal Why its preview failed, once it has.
 * @property {(order: Command | null) => Promise<void>} order Gives or withdraws a standing order.
 */

/**
 * @typedef {{ name: string, body: Child }} Panel On a phone, `name` is its tab.
 * @typedef {object} Slots
 * @property {Child} [status] In the top bar.
 * @property {Panel} [left]
 * @property {Panel} centre
 * @property {Panel} [right] Above the log.
 * @property {Child} [decision] In the bottom box, at any time. Left out, each offer gets a plain form.
 * @property {boolean} [tellsMoves] The table itself shows the last move, so a phone needs no lines from the log.
 * @property {"left" | "centre" | "right"} [focus] The tab that a phone switches to at a new prompt.
 */

/**
 * @typedef {object} Table
 * @property {(context: Context) => Slots} view
 * @property {(events: GameEvent[], context: Context) => void} [animate] Called once new events are drawn.
 * @property {(command: Command, context: Context) => void} [adopt] Puts a hint's command into the emptied draft.
 * @property {(command: Command, context: Context) => string | undefined} [describe] A hint's command in words, with no full stop.
 * @property {(context: Context) => string | undefined} [draftKey] Keeps one draft over several prompts, while the key stays the same.
 */

/**
 * @typedef {object} SetupContext
 * @property {Ruleset} ruleset
 * @property {any} catalogue The ruleset's /content.
 * @property {URLSearchParams} query
 * @property {<T extends object>(initial: T) => T} keep Gives the object to hold the form in, so that it outlasts a reload.
 * @property {any} like For Play again: the last game's options.
 * @property {() => string} seed What the Seed field holds.
 */

/**
 * @typedef {object} Setup
 * @property {(seats: number) => Child} view
 * @property {(seats: number) => object} options Throws an Error that says what is still to be chosen.
 */

/**
 * @typedef {object} ShownRules
 * @property {boolean} [spoilers] Whether to show all that a campaign unlocks.
 * @property {Child} [more] Follows the rules.
 */

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {boolean} [fromZero] False lets the vertical axis begin near the lowest value.
 * @property {string} x What the horizontal axis counts.
 * @property {{ seat?: number, name?: string, points: number[][] }[]} series Each is a seat's, or has a name.
 */

/**
 * @typedef {{ params: Record<string, string>, query: URLSearchParams, signal: AbortSignal }} Visit
 * @typedef {(visit: Visit) => Promise<() => Child>} Page Loads what it needs, and returns the function that draws it.
 * @typedef {{ path: string, page: Page, link?: string | (() => Child) }} Route `link` labels a link to it. A function may give none.
 */

/**
 * The default export of games/NAME/index.js. Every part is optional.
 * @typedef {object} GameModule
 * @property {URL[]} [styles]
 * @property {(ruleset: string) => string} [blurb]
 * @property {(ruleset: string) => Child} [cover] An SVG for the lobby, about 320 by 130.
 * @property {string} [seatNoun] As in "Company name".
 * @property {string[]} [opponents] The bots that a new game starts with.
 * @property {(given: SetupContext) => Setup} [setup]
 * @property {() => Table} [table] Called once for each visit to a game or a replay.
 * @property {(context: Context) => Child} [primer] Shown before this browser's first game, and from the menu.
 * @property {(context: Context) => ShownRules} [rules] For a game that plays with a campaign's sections.
 * @property {(game: Game) => boolean} [secrets] Whether seats now hide something from each other. By default, yes.
 * @property {(event: GameEvent) => "heading" | "major" | "minor" | "hidden" | undefined} [weight] In the log.
 * @property {(event: GameEvent, entry: Entry) => Child} [note] Follows an event's sentence, to explain it.
 * @property {Set<string>} [revealing] The types of event that show something hidden, past which no undo is safe.
 * @property {(content: any) => string[] | undefined} [seatColours] Colours that go with the seats' pieces, in place of their own.
 * @property {(game: Game, content: any) => [string, string][]} [terms] Its options as names and values, for the waiting room.
 * @property {(context: Context) => Child} [resultNotes] Explains the standings.
 * @property {(context: Context) => { name: string, href: string } | null} [sequel] Takes the place of Play again.
 * @property {(signal: AbortSignal) => Promise<Child[]>} [awaiting] Rows for the lobby: whatever besides games waits for the player.
 * @property {(placing: Placing, context: Context) => Child} [score]
 * @property {(stats: any, context: Context) => Chart[]} [charts]
 * @property {(game: Game) => string} [summary] A few words on its options, for the lobby.
 * @property {(Route & { link?: string })[]} [pages] Served at #/RULESET/PATH.
 */

export {};
