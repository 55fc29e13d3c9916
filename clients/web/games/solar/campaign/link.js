// The address of a campaign, or of the list of them.

import { withQuery } from "../../../shell/api.js";

export const RULESET = "solar-175";

/** @param {string} [id] @param {import("../../../shell/api.js").Query} [query] */
export const campaignLink = (id, query) => withQuery(`#/${RULESET}/campaigns${id ? `/${id}` : ""}`, query);
