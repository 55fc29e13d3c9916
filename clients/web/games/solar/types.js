// What the API gives for Solar 175, as far as this folder reads it.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Context, Offer, Placing, Seat } from "../../shell/types.js" */

/**
 * @typedef {{ id: string, name: string, text: string }} Card
 * @typedef {{ id: string, name: string, colour: string }} Livery
 * @typedef {{ job: string, space?: number, ship?: string | null }} Space
 * @typedef {{ job: string, spaces: (string | null)[], full: boolean, ship?: string }} Job
 * @typedef {{ number: number, title: string, text: string, content: string }} Section
 * @typedef {{ id: string, name: string, type: number, location: string, zone: number, recurring: boolean }} Megastructure
 * @typedef {{ location: string, name: string, corporation: string }} City
 * @typedef {{ votes: Record<string, number>, party: string, government: string, tied: boolean }} Election
 * @typedef {{ id: string, name: string, range: number, presence: number, price: number, remote_builder?: boolean }} Ship
 * @typedef {{ zone: number, value: number, megastructure: boolean, presence: number[], points: number[] }} Zone
 */

/**
 * @typedef {object} Location
 * @property {string} id
 * @property {string} name
 * @property {number} zone
 * @property {number} column
 * @property {number} row
 * @property {{ credits: number, ore: number, cities: number } | null} base
 * @property {boolean} mine
 * @property {string | null} hub
 */

/**
 * @typedef {Record<"seat" | "credits" | "ore" | "allowance" | "niven" | "reserve" | "x_outposts" | "spare_bases" | "military" | "funding", number>} Counts
 * @typedef {Partial<Record<"influence_dealt" | "influence_kept" | "projects" | "debts", string[]>>} Holdings
 * @typedef {object} Pieces
 * @property {string[]} track
 * @property {Record<string, number>} bag
 * @property {string[]} city_leave
 * @property {Job[]} jobs
 * @property {{ ship: string, location: string, range: number, remote_builder?: boolean }[]} ships
 * @property {number[]} outposts
 * @property {string[]} bases
 * @property {number[]} slots
 * @property {(string | null)[]} ballots
 * @property {Record<string, number>} score
 * @property {string} [power]
 * @property {boolean} [power_used]
 * @property {number[]} [loans]
 * @typedef {Counts & Holdings & Pieces} Corporation
 */

/**
 * @typedef {object} State
 * @property {number} round
 * @property {string} phase
 * @property {number | null} first
 * @property {number | null} active
 * @property {{ kind: string, source: string, job?: string }[]} steps
 * @property {string | null} ending
 * @property {Corporation[]} corporations
 * @property {Zone[]} zones
 * @property {{ location: string, workers: string[], value: number, bonus?: string }[]} hubs
 * @property {Record<string, number>} mines
 * @property {number} rio_ore
 * @property {number} funding_tokens
 * @property {Record<string, number>} employment
 * @property {Record<string, string>} outpost_cards
 * @property {string} party
 * @property {number} ballots
 * @property {string[]} open_votes
 * @property {Election | null} election
 * @property {number} [neds]
 * @property {string[]} [ships_for_lease]
 * @property {number[]} [loans]
 * @property {string[]} [project_deck]
 */

/**
 * @typedef {object} Components
 * @property {boolean} stand_in
 * @property {string} about
 * @property {Ship} starting_ship
 * @property {Livery[]} corporations
 * @property {Location[]} locations
 * @property {Megastructure[]} megastructures
 * @property {Ship[]} [ships]
 * @property {Card[]} [hub_bonuses]
 * @property {Card[]} [influence_cards]
 * @property {Card[]} [projects]
 * @property {Card[]} [debts]
 */

/**
 * @typedef {object} Printed
 * @property {Section[]} sections
 * @property {(Card & { spaces: string[][], removal: boolean })[]} jobs
 * @property {{ card: string, side: string, text: string }[]} outpost_faces
 * @property {{ slot: number, text: string }[]} base_slots
 * @property {{ id: string, name: string, lines: string[] }[]} trade_row
 * @property {Card[]} parties
 * @property {Record<string, number>} limits
 * @property {Card[]} [powers]
 */

/**
 * @typedef {object} Content
 * @property {Components} components
 * @property {Printed} printed
 * @property {Livery[]} corporations
 * @property {string[]} omitted
 * @property {Megastructure} megastructure
 * @property {{ game: number, cities: City[] } | null} campaign
 * @typedef {Context<State, Content>} Solar
 */

/**
 * A decision in the making. `targets` are the parts of the table that can be clicked for it.
 * @typedef {{ label: string, act: () => unknown, chosen?: boolean, faint?: boolean, note?: Child }} Target
 * @typedef {{ planned: Map<string, string>, leaving: string[], staying: string[] }} Plan An assignment that is not yet sent.
 * @typedef {Solar & { made: Record<string, any>, targets: Map<string, Target>, plan?: Plan }} Choosing
 */

/**
 * @typedef {{ id: string, name: string, campaign_points: number }} Award
 * @typedef {{ id: string, name: string, boxes: number, gold: Award, silver: Award }} Track
 * @typedef {object} Standing
 * @property {number} seat
 * @property {string} corporation
 * @property {number} campaign_points
 * @property {number} games
 * @property {Record<string, number>} boxes
 * @property {string[]} awards
 * @property {string} [power]
 * @property {number} [debt_points]
 */

/**
 * @typedef {object} Saga
 * @property {Standing[]} standings
 * @property {{ game: number, megastructure: string, election: Election, standings: { seat: number, points: number, resigned: boolean }[] }[]} results
 * @property {{ game: number, lineup: number[], first: number | null, megastructure: string | null, choices: string[], sections: number[], omittable: string[] } | null} upcoming
 * @property {string} party
 * @property {string[]} built
 * @property {City[]} cities
 * @property {{ section: Section, after_game: number, trigger: string }[]} unlocked
 * @property {{ number: number, trigger: string | null, unreachable: boolean }[]} locked
 * @property {string[]} free_corporations
 * @property {boolean} stand_in
 * @property {Livery[]} corporations
 * @property {Track[]} tracks
 * @property {Location[]} locations
 * @property {Megastructure[]} megastructures
 * @property {Card[]} parties
 * @property {Card[]} [powers]
 */

/**
 * @typedef {object} Campaign
 * @property {string} id
 * @property {string} ruleset
 * @property {string} name
 * @property {string} status
 * @property {number} version
 * @property {string} host
 * @property {string} visibility
 * @property {Seat[]} seats
 * @property {number[]} waiting_on
 * @property {string | null} game
 * @property {{ id: string, status: string }[]} games
 * @property {{ ranking: Placing[] } | null} outcome
 * @property {import("../../shell/types.js").Game["proposal"]} proposal
 * @property {Saga} state
 * @property {{ seat: number | null, prompt: string, offers: Offer[], host_offers: Offer[], seats: number[] } | null} you
 * @property {string} [invite]
 * @property {string} [watch_key]
 */

export {};
