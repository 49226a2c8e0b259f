import { type CallOptions, type Client, createClient } from "@connectrpc/connect";
import { Connection, type ConnectOptions, ONCE, QUICK, SLOW } from "./connection.js";
import * as api from "./gen/fraylog/v1/host_service_pb.js";
import type { Invite, OpenedTable } from "./gen/fraylog/v1/table_service_pb.js";
import { baseUrl, webUrl } from "./invite.js";
import { present } from "./present.js";
import { scenario, type ScenarioSource, scenarioWithImages } from "./scenarios.js";

export interface OpenOptions {
  /** Makes it a practice table, where the same seed and commands give the same fight. */
  seed?: number;
  /** The seats that the server's bot plays. */
  botSeats?: string[];
  timeLimitSeconds?: number;
}

/** Opens and manages the tables of the server at a web address. Only `ruleSets` needs no key. */
export class Host {
  readonly #connection: Connection;
  readonly #client: Client<typeof api.HostService>;

  constructor(server: string, key = "", options: ConnectOptions = {}) {
    this.#connection = new Connection(baseUrl(webUrl(server)), key.trim(), options);
    this.#client = createClient(api.HostService, this.#connection.transport);
  }

  /** The rule books, the samples, and what a form needs to build a scenario. */
  async ruleSets(): Promise<api.RuleSet[]> {
    return (await this.#call(QUICK, this.#client.listRuleSets, {})).ruleSets;
  }

  /** A sentence for each rule set that is installed on the server but cannot be used. */
  async brokenRuleSets(): Promise<string[]> {
    return (await this.#call(QUICK, this.#client.listRuleSets, {})).broken;
  }

  /** Reads a scenario and draws it, without opening a table. */
  checkScenario(source: ScenarioSource): Promise<api.CheckScenarioResponse> {
    return this.#call(QUICK, this.#client.checkScenario, { scenario: scenario(source) });
  }

  /** Reads stat blocks, as a GM would paste them, into a scenario's figures. */
  readFigures(rules: string, text: string): Promise<api.ReadFiguresResponse> {
    return this.#call(QUICK, this.#client.readFigures, { rules, text });
  }

  /** The type and size of a file that can be a picture or a portrait. Any other is refused. */
  checkImage(data: Uint8Array, fileName = ""): Promise<api.CheckImageResponse> {
    return this.#call(SLOW, this.#client.checkImage, { data, fileName });
  }

  /** Reads a Universal VTT file into a scenario's map, on the grid of that rule set. */
  importMap(rules: string, file: Uint8Array, fileName = ""): Promise<api.ImportMapResponse> {
    return this.#call(SLOW, this.#client.importMap, { rules, file, fileName });
  }

  async openTable(source: ScenarioSource, options: OpenOptions = {}): Promise<OpenedTable> {
    const request = { ...options, scenario: scenarioWithImages(source) };
    return present((await this.#call(ONCE, this.#client.openTable, request)).opened);
  }

  /** Opens a table from a `.fray` file or a replay page, up to a record or whole. */
  async importTable(archive: Uint8Array, atSeq?: number): Promise<OpenedTable> {
    return present((await this.#call(ONCE, this.#client.importTable, { archive, atSeq })).opened);
  }

  /** The stored tables, newest first. */
  async tables(): Promise<api.TableSummary[]> {
    return (await this.#call(QUICK, this.#client.listTables, {})).tables;
  }

  /** Makes another GM's link for a table. */
  async recoverTable(tableId: string): Promise<Invite> {
    return present((await this.#call(ONCE, this.#client.recoverTable, { tableId })).invite);
  }

  /** Deletes a table and its log for good. */
  async deleteTable(tableId: string): Promise<void> {
    await this.#call(ONCE, this.#client.deleteTable, { tableId });
  }

  /**
   * Sends a table's news to an Apprise address, in place of any earlier one. The messages hold what
   * that seat may know, or with none what a spectator may.
   */
  async setNotification(tableId: string, url: string, seat = ""): Promise<api.NotificationStatus> {
    const request = { tableId, seat, url };
    return present((await this.#call(SLOW, this.#client.setNotification, request)).notification);
  }

  /** Removes a seat's address, or the table's own. False if there was none. */
  async removeNotification(tableId: string, seat = ""): Promise<boolean> {
    return (await this.#call(ONCE, this.#client.removeNotification, { tableId, seat })).removed;
  }

  /** How each of a table's addresses is doing. It never gives the addresses. */
  notifications(tableId: string): Promise<api.ListNotificationsResponse> {
    return this.#call(QUICK, this.#client.listNotifications, { tableId });
  }

  #call<Request, Response>(
    how: typeof QUICK,
    method: (request: Request, options: CallOptions) => Promise<Response>,
    request: NoInfer<Request>,
  ): Promise<Response> {
    return this.#connection.call(how, (options) => method(request, options));
  }
}
