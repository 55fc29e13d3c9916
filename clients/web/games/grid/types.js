// The grid games' state and content, as /openapi.json has them.

/**
 * @typedef {"coal" | "oil" | "biomass" | "uranium"} Kind
 * @typedef {Record<Kind, number>} Fuel
 * @typedef {{ number: number, fuel: string, demand: number, powers: number, technology: string, name: string, efficiency: number, story: string, room?: number, mine?: boolean }} Plant
 * @typedef {{ id: string, name: string, region: string, x: number, y: number, label: string, in_zone?: boolean, spaces?: number[], open?: number[], entry?: number, transit?: number, start?: boolean, foreign?: boolean, biomass_discount?: number }} City
 * @typedef {{ a: string, b: string, cost: number }} Link
 * @typedef {{ id: string, name: string, in_zone?: boolean, no_uranium?: boolean }} Region
 * @typedef {{ about: string, text: string }} Note
 * @typedef {{ phase_out_plant: number | null, coal_storage_price: number | null, notes?: Note[], regions_in_play?: number[], barred_zones?: string[][], route_cap?: number }} MapRules
 * @typedef {{ id: string, name: string, about: string, width: number, height: number, outline: number[][], more_outlines?: number[][][], rules: MapRules }} Drawing
 * @typedef {{ city: string, route: string[], route_cost: number, space_cost: number, cost: number, leap?: string }} Route
 * @typedef {{ seat: number, money: number, plants: number[], fuel: Fuel, cities: string[], capacity: number, stored: { plant: number, fuel: Fuel }[] }} Company
 * @typedef {{ plant: number, bid: number, leader: number, bidders: number[], sealed: boolean, answered: number[] }} Auction
 */

/**
 * What a map's own rules keep track of.
 * @typedef {object} Special
 * @property {Fuel} [north_market]
 * @property {number} [coal_storage]
 * @property {number} [mine_market]
 * @property {number} [mine_price]
 * @property {number} [surcharge]
 * @property {number} [price_cap]
 * @property {number} [built_this_round]
 * @property {number} [outage_above]
 * @property {boolean} [outage]
 * @property {number} [oil_shift]
 * @property {string} [stage2_card]
 * @property {number[]} [jumps_used]
 * @property {string[]} [blocked]
 * @property {number} [deck_stage]
 * @property {number[]} [pile]
 * @property {number} [second_purchase]
 * @property {number[]} [held_plants]
 */

/**
 * @typedef {object} State
 * @property {Special} [special]
 * @property {number} round
 * @property {number} stage
 * @property {string} phase
 * @property {number[]} order
 * @property {number[]} done
 * @property {Company[]} companies
 * @property {{ plants: number[], fuel: Fuel, cities: string[], markers: number } | null} consortium
 * @property {Auction | null} auction
 * @property {{ seat: number, new_plant: number } | null} scrapping
 * @property {{ current: number[], future: number[], rebate: number | null, deck_size: number, stage3_waiting: boolean, top_card_low: boolean | null }} plant_market
 * @property {Fuel} fuel_market
 * @property {Fuel} fuel_supply
 * @property {boolean} uranium_phased_out
 * @property {Record<string, (number | "consortium")[]>} occupants
 */

/**
 * @typedef {object} Content
 * @property {{ edition: string, fast_bid: boolean }} variant
 * @property {Record<string, string>} labels
 * @property {Drawing} map
 * @property {Region[]} regions
 * @property {City[]} cities
 * @property {Link[]} links
 * @property {Plant[]} plants
 * @property {{ income: number[], resupply: Fuel[], fuel_slots: Record<Kind, number[]>, space_costs: number[], stage2_at: number, ends_at: number, plant_limit: number, starting_money: number, consortium: boolean, most_districts: number, north_slots?: Record<Kind, number[]>, north_resupply?: Fuel[], mine_slots?: number[] }} tables
 */

/** @typedef {import("../../shell/types.js").Context<State, Content>} Grid */

export {};
