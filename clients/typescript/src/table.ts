import { type CallOptions, type Client, createClient } from "@connectrpc/connect";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { checkAlone } from "./alone.js";
import { type Choose, runBot } from "./bot.js";
import { newCommandId, type Plain, withArgs } from "./commands.js";
import { Connection, type ConnectOptions, ONCE, QUICK, SLOW } from "./connection.js";
import { ImageError } from "./errors.js";
import { understood } from "./features.js";
import type { Blank, Command, Decision, Offer, Plan, Value } from "./gen/fraylog/v1/command_pb.js";
import type { Explanation, TableInfo } from "./gen/fraylog/v1/record_pb.js";
import * as api from "./gen/fraylog/v1/table_service_pb.js";
import { imageDigest } from "./images.js";
import { parseInvite } from "./invite.js";
import { present } from "./present.js";
import { checkingReveals, openedRecords } from "./reveals.js";
import { type ScenarioSource, scenarioWithImages } from "./scenarios.js";
import { Shown } from "./shown.js";
import { type CheckedUpdate, Memory, type Seat, type UpdatesOptions } from "./updates.js";

export interface JoinOptions extends ConnectOptions {
  /** The server's web address, in place of the link's. */
  server?: string;
  /** Where to keep what is shown of sealed records: one saved earlier, to be checked at a reveal. */
  shown?: Shown;
}

export interface NextFightOptions {
  id?: string;
  /** The figures that come along: by default the party, as `party` gives it to the GM. */
  keep?: string[];
  /** The sides whose new figures the server's bot plays. */
  botSides?: string[];
  /** A side of the scenario to leave out, whose cells are then start cells. */
  insteadOf?: string;
}

type PlanParts = Pick<Plan, "figure"> & Partial<Pick<Plan, "move" | "action">>;

/** The seat that an invite link leads to. Nothing is sent until the first call. */
export function join(link: string, options: JoinOptions = {}): Table {
  const { tableId, token, web } = parseInvite(link);
  return new Table(
    tableId,
    new Connection(options.server ?? web, token, options, tableId),
    options.shown,
  );
}

async function joined(pieces: AsyncIterable<{ data: Uint8Array }>): Promise<Blob> {
  const parts: BlobPart[] = [];
  for await (const { data } of pieces) parts.push(data.slice());
  return new Blob(parts);
}

/** One seat at one table. */
export class Table {
  readonly #connection: Connection;
  readonly #client: Client<typeof api.TableService>;
  readonly #memory: Memory;
  readonly #seat: Seat;

  constructor(
    readonly id: string,
    connection: Connection,
    shown = new Shown(),
  ) {
    this.#memory = new Memory(shown);
    this.#connection = connection;
    this.#client = createClient(api.TableService, connection.transport);
    this.#seat = { connection, client: this.#client, tableId: id, memory: this.#memory };
  }

  /** What the table is, and who this seat is at it. */
  async info(): Promise<TableInfo> {
    const table = understood(present((await this.#call(QUICK, this.#client.getTable, {})).table));
    this.#memory.shown.meet(table);
    return table;
  }

  /** Each record in order, checked, with no gap or repeat however often the connection drops. */
  updates(options: UpdatesOptions = {}): AsyncGenerator<CheckedUpdate, void> {
    return checkingReveals(this.#seat, options);
  }

  /**
   * Every record that this seat may read whole, from record 0: where the table hides something,
   * those revealed. Each is checked in full, and against what this seat was shown of it sealed.
   */
  opened(options: Pick<UpdatesOptions, "remembered" | "signal"> = {}): Promise<CheckedUpdate[]> {
    return openedRecords(this.#seat, options);
  }

  /**
   * Gives a command, and retries it under one id. Set `bot` when a program chose it.
   * `further` answers are stored with it, up to the first refused, and are taken back with it.
   */
  async submit(
    command: Command,
    {
      id = newCommandId(),
      bot = false,
      further = [],
    }: { id?: string; bot?: boolean; further?: Command[] } = {},
  ): Promise<api.SubmitResponse> {
    const receipt = await this.#call(QUICK, this.#client.submit, {
      command,
      commandId: id,
      bot,
      further,
    });
    this.#memory.saw({ seq: receipt.seq, hash: bytesToHex(receipt.hash) });
    return receipt;
  }

  /** A decision's offers. Only those that a watch with `offersOnDemand` omitted take a call. */
  async offers(decision: Decision): Promise<Offer[]> {
    return decision.offersOmitted ? (await this.latestOffers(decision.id)).offers : decision.offers;
  }

  /** An open decision's offers as they are now, and the record after which they hold. */
  latestOffers(decisionId: string): Promise<api.GetOffersResponse> {
    return this.#call(QUICK, this.#client.getOffers, { decisionId });
  }

  /** All that a deciding figure can do to another this turn, with any move that it takes. */
  async offersAgainst(decisionId: string, target: string): Promise<api.TargetedOffer[]> {
    return (await this.#call(QUICK, this.#client.getOffersAgainst, { decisionId, target })).offers;
  }

  /** The table's rule book and house rules: now, or as they stood after record `seq`. */
  rules(seq?: number): Promise<api.GetRulesResponse> {
    return this.#call(QUICK, this.#client.getRules, { seq });
  }

  /** A command's next blank, warnings and odds: now, or just after record `atSeq`. */
  preview(command: Command, atSeq?: number): Promise<api.PreviewResponse> {
    return this.#call(QUICK, this.#client.preview, { command, atSeq });
  }

  /** Completes an offer's command, asking `pick` for the value of each blank in turn. */
  async fill(
    command: Command,
    pick: (blank: Blank) => Plain | Value | Promise<Plain | Value>,
  ): Promise<Command> {
    for (;;) {
      const { blank } = await this.preview(command);
      if (!blank) return command;
      command = withArgs(command, { [blank.name]: await pick(blank) });
    }
  }

  /** What the server's bot would answer to an open decision. */
  async suggest(decisionId: string): Promise<Command> {
    return present((await this.#call(QUICK, this.#client.suggest, { decisionId })).command);
  }

  /** Plays this seat to the end of the fight, and gives the last update. It does not explore. */
  runBot(choose: Choose): Promise<CheckedUpdate> {
    return runBot(this, choose);
  }

  /** Leaves a figure a plan, in place of any before. One with no commands takes that back. */
  async setPlan({ figure, move, action }: PlanParts, { id = newCommandId() } = {}): Promise<Plan> {
    const request = { plan: { figure, move, action }, planId: id };
    return present((await this.#call(QUICK, this.#client.setPlan, request)).plan);
  }

  /** What is left of this seat's plans. They change only through `setPlan`, or with a record. */
  async plans(): Promise<Plan[]> {
    return (await this.#call(QUICK, this.#client.getPlans, {})).plans;
  }

  /** Ready-made plans for a figure, and parts for others. `target` keeps to one enemy. */
  planOffers(figure: string, target = ""): Promise<api.GetPlanOffersResponse> {
    return this.#call(QUICK, this.#client.getPlanOffers, { figure, target });
  }

  /** GM only. Brings in a scenario as the next chapter, and retries under one id. */
  async nextFight(
    source: ScenarioSource,
    { id = newCommandId(), keep, botSides, insteadOf }: NextFightOptions = {},
  ): Promise<api.NextFightResponse> {
    const given = { commandId: id, keep: keep && { ids: keep }, botSides, insteadOf };
    const request = { ...scenarioWithImages(source), ...given };
    const reply = await this.#call(SLOW, this.#client.nextFight, request);
    const { seq, hash } = present(reply.receipt);
    this.#memory.saw({ seq, hash: bytesToHex(hash) });
    return reply;
  }

  /** The whole log, as runs of records that each belong to one chapter. */
  async chapters(): Promise<api.ChapterSpan[]> {
    return (await this.#call(QUICK, this.#client.listChapters, {})).spans;
  }

  /** The party, or those `figures`, as a scenario: now, or as they stood after record `seq`. */
  party({
    figures,
    seq,
  }: { figures?: string[]; seq?: number } = {}): Promise<api.GetPartyResponse> {
    return this.#call(QUICK, this.#client.getParty, { figures: figures && { ids: figures }, seq });
  }

  /** Any one record, the latest by default, with the digest of the fight after it. */
  state(seq?: number, { asSide = "" } = {}): Promise<api.GetStateResponse> {
    const ask = () => this.#call(QUICK, this.#client.getState, { seq, asSide });
    return checkAlone(this.#memory.shown, () => this.info(), ask, seq, asSide);
  }

  /** Why a record came out as it did. */
  explain(seq: number, { asSide = "" } = {}): Promise<Explanation> {
    const ask = async () =>
      present((await this.#call(QUICK, this.#client.explain, { seq, asSide })).explanation);
    return checkAlone(this.#memory.shown, () => this.info(), ask, seq, asSide);
  }

  /** A picture or a portrait, by its hash. `seq` is a record whose view names it: the latest. */
  async image(image: string, seq?: number): Promise<Blob> {
    image = image.trim().toLowerCase();
    const file = await this.#connection.call(SLOW, (options) =>
      joined(this.#client.getImage({ tableId: this.id, image, seq }, options)),
    );
    if (imageDigest(new Uint8Array(await file.arrayBuffer())) === image) return file;
    throw new ImageError(`The server sent another file in place of the image ${image}.`);
  }

  /** Plays a record's action again on the same dice, after some rulings. It writes nothing. */
  whatIf(seq: number, changes: Command[]): Promise<api.WhatIfResponse> {
    return this.#call(SLOW, this.#client.whatIf, { seq, changes });
  }

  /** GM only. Makes a what-if real. */
  adopt(
    seq: number,
    changes: Command[],
    why: string,
    { id = newCommandId() }: { id?: string } = {},
  ): Promise<api.AdoptResponse> {
    return this.#call(QUICK, this.#client.adopt, { seq, changes, why, commandId: id });
  }

  /** The server's audit. `head` is a hash in hex, kept from earlier, that the log must hold. */
  async verify(head = ""): Promise<api.VerifyResponse> {
    return this.#call(SLOW, this.#client.verify, { head: hexToBytes(head.trim()) });
  }

  /** The fight as a file. `seq` picks the action of a case, and `chapter` one chapter by number. */
  async export(
    format = api.ExportFormat.FRAY,
    seq?: number,
    { chapter }: { chapter?: number } = {},
  ): Promise<Blob> {
    return this.#connection.call(SLOW, (options) =>
      joined(this.#client.export({ tableId: this.id, format, seq, chapter }, options)),
    );
  }

  /** GM only. Copies the fight, up to a record or whole, to a new table. */
  async fork(atSeq?: number): Promise<api.OpenedTable> {
    return present((await this.#call(ONCE, this.#client.fork, { atSeq })).opened);
  }

  /** GM only. Makes another link for a seat; `replace` revokes its others. */
  async createInvite(seat: string, { replace = false } = {}): Promise<api.Invite> {
    return present((await this.#call(ONCE, this.#client.createInvite, { seat, replace })).invite);
  }

  /** GM only. Stops every link of a seat from working. */
  async revokeInvites(seat: string): Promise<void> {
    await this.#call(QUICK, this.#client.revokeInvites, { seat });
  }

  /** A link that only reads, to hand to anyone. The GM can forbid other seats to ask. */
  async viewingLink(): Promise<string> {
    return present((await this.#call(QUICK, this.#client.getViewingLink, {})).invite).link;
  }

  #call<Request, Response>(
    how: typeof QUICK,
    method: (request: Request, options: CallOptions) => Promise<Response>,
    request: NoInfer<Request>,
  ): Promise<Response> {
    return this.#connection.call(how, (options) =>
      method({ ...request, tableId: this.id }, options),
    );
  }
}
