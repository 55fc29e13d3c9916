// A line for each route, named after its operationId. Its path, key and types come from the OpenAPI document.
import { newNotices } from "./events.js";
import { Transport } from "./transport.js";
import type { Call, CallOptions, Fields, Ref } from "./types.js";

export class Routes extends Transport {
  /** Creates a player, and uses its token from now on. Save the `token`: it is shown only once. */
  signUp: Call<"sign_up"> = async (fields, options) => {
    const player = await this.call("sign_up")(fields, options);
    this.token = player.token;
    return player;
  };
  getMe = this.call("get_me");
  getPlayer = this.call("get_player");
  findPlayer = this.call("find_player");
  renameMe = this.call("rename_me", { repeatable: true });
  deleteMe = this.call("delete_me");
  getRatingHistory = this.list("get_rating_history");
  createToken = this.call("create_token");
  listTokens = this.list("list_tokens");
  revokeToken = this.call("revoke_token");
  getCurrentToken = this.call("get_current_token");
  /** Revokes this client's token, and stops using it. */
  signOut: Call<"sign_out"> = async (fields, options) => {
    await this.call("sign_out")(fields, options);
    this.token = undefined;
  };

  getAccount = this.call("get_account");
  saveAccount = this.call("save_account");
  /** Gets a new owner token, and uses it from now on. */
  signIn: Call<"sign_in"> = async (fields, options) => {
    const player = await this.call("sign_in")(fields, options);
    this.token = player.token;
    return player;
  };
  createDeviceLink = this.call("create_device_link");
  getOauthMetadata = this.call("get_oauth_metadata");
  exchangeCode = this.call("exchange_code");
  revokeAccess = this.call("revoke_access", { repeatable: true });
  getConsent = this.call("get_consent");
  approveApp = this.call("approve_app");

  createWebhook = this.call("create_webhook");
  listWebhooks = this.list("list_webhooks");
  deleteWebhook = this.call("delete_webhook");
  listDeliveries = this.list("list_deliveries");
  testWebhook = this.call("test_webhook");
  /** One page. Keep its `next`, and pass it as `cursor`. */
  readFeed = this.call("read_feed");
  /** Yields each notice of all your games once, without end. */
  streamNotices = this.stream("stream_notices", newNotices);

  listRulesets = this.list("list_rulesets");
  getRuleset = this.call("get_ruleset");
  getRules = this.call("get_rules");
  getRulesetContent = this.call("get_ruleset_content");
  getLeaderboard = this.list("get_leaderboard");

  createGame = this.call("create_game");
  listGames = this.list("list_games");
  getGame = this.call("get_game");
  getGameContent = this.call("get_game_content");
  listEntries = this.list("list_entries", "after");
  /** Yields each `entry` once and in order, `game` frames with the newest view, and last `end`. */
  streamGame = this.stream("stream_game");
  joinGame = this.call("join_game");
  resign = this.call("resign");
  abandonGame = this.call("abandon_game");
  setPace = this.call("set_pace", { repeatable: true });

  declineSeat = this.call("decline_seat");
  removeSeat = this.call("remove_seat");
  fillSeat = this.call("fill_seat");
  changeKeys = this.call("change_keys");
  propose = this.call("propose");
  answerProposal = this.call("answer_proposal");
  resumeGame = this.call("resume_game");
  returnToSeat = this.call("return_to_seat");
  claimWin = this.call("claim_win");
  rematch = this.call("rematch");

  sendChat = this.call("send_chat");
  listChat = this.list("list_chat", "after");
  deleteChat = this.call("delete_chat", { repeatable: true });
  listBlocks = this.list("list_blocks");
  blockPlayer = this.call("block_player", { repeatable: true });
  unblockPlayer = this.call("unblock_player", { repeatable: true });

  getChances = this.call("get_chances");
  /** Gives the analysis, or its `progress` while the server is still making it. */
  getAnalysis = this.call("get_analysis");
  /** Yields the most interesting public game's frames, and then the next one's, without end. */
  streamTv = this.stream("stream_tv");

  /** Makes a move. With the `prompt` that you decided on, a late command cannot answer a later decision. */
  sendCommand = this.call("send_command");
  previewCommand = this.call("preview_command", { repeatable: true });
  getAdvice = this.call("get_advice");
  undo = this.call("undo");
  answerUndo = this.call("answer_undo");
  giveStandingOrder = this.call("give_standing_order");
  withdrawStandingOrder = this.call("withdraw_standing_order");

  getRecord = this.call("get_record");
  auditGame = this.call("audit_game");
  getStats = this.call("get_stats");
  /** One table of `getStats` as CSV, by default the first. */
  getStatsCsv = (game: Ref, fields?: Omit<Fields<"get_stats">, "format">, options?: CallOptions) =>
    this.getStats(game, { ...fields, format: "csv" }, options) as Promise<unknown> as Promise<string>;
  importRecord = this.call("import_record");
  forkGame = this.call("fork_game");
  listRecords = this.list("list_records");
  /** The receipt is also kept in `receipts`. */
  getReceipt = this.call("get_receipt");
  getSigningKeys = this.call("get_signing_keys");
  /** The whole table as text: a line of JSON for each row, or CSV. */
  exportTable = this.call("export_table", { download: true });

  createCampaign = this.call("create_campaign");
  listCampaigns = this.list("list_campaigns");
  getCampaign = this.call("get_campaign");
  listCampaignEntries = this.list("list_campaign_entries", "after");
  streamCampaign = this.stream("stream_campaign");
  sendCampaignCommand = this.call("send_campaign_command");
  startCampaignGame = this.call("start_campaign_game");
  declineCampaignSeat = this.call("decline_campaign_seat");
  removeCampaignSeat = this.call("remove_campaign_seat");
  fillCampaignSeat = this.call("fill_campaign_seat");
  proposeInCampaign = this.call("propose_in_campaign");
  answerCampaignProposal = this.call("answer_campaign_proposal");
  returnToCampaign = this.call("return_to_campaign");
  changeCampaignKeys = this.call("change_campaign_keys");
  getCampaignRecord = this.call("get_campaign_record");
  auditCampaign = this.call("audit_campaign");

  createTournament = this.call("create_tournament");
  listTournaments = this.list("list_tournaments");
  getTournament = this.call("get_tournament");
  listTournamentEntries = this.list("list_tournament_entries", "after");
  streamTournament = this.stream("stream_tournament");
  joinTournament = this.call("join_tournament");
  withdrawFromTournament = this.call("withdraw_from_tournament");
  addEntrant = this.call("add_entrant");
  startTournament = this.call("start_tournament");
  forfeitEntrant = this.call("forfeit_entrant");
  abandonTournament = this.call("abandon_tournament");
  changeTournamentKeys = this.call("change_tournament_keys");
  getTournamentRecord = this.call("get_tournament_record", { download: true });

  getHealth = this.call("get_health");
  getLiveness = this.call("get_liveness");
  getMetrics = this.call("get_metrics");
}
