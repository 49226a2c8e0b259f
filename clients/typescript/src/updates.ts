import type { Client } from "@connectrpc/connect";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Checked, Checker, Head } from "./checker.js";
import { backOff, type Connection } from "./connection.js";
import { CheckError, type ConnectionError, HistoryError, type RefusalError } from "./errors.js";
import { understood } from "./features.js";
import type { TableInfo, Update } from "./gen/fraylog/v1/record_pb.js";
import type { Shown } from "./shown.js";
import { watchBySocket, type WatchMessage } from "./socket.js";
import type { TableService, WatchResponse } from "./gen/fraylog/v1/table_service_pb.js";

export interface UpdatesOptions {
  /** The first record wanted: 0 by default. */
  from?: number | "latest";
  /** A head kept from earlier. A log that no longer holds it raises a `HistoryError`. */
  remembered?: Head;
  /** Leaves the view out of updates that are not `caughtUp`, which is quicker. */
  skipOldViews?: boolean;
  /** Gives each view the offers of one decision only, which is quicker. See `Table.offers`. */
  offersOnDemand?: boolean;
  /** Gives records sealed, as that side was sent them: any to the GM, and revealed ones to all. */
  asSide?: string;
  /** A person is reading: as the watch ends, the server keeps how far it got as `leftAtSeq`. */
  remember?: boolean;
  /** Called with each record that is fetched whole and checked, before a reveal is given. */
  onOpened?: (record: CheckedUpdate) => void;
  /** How long a stream may be silent before it is replaced, in case it is dead. 30 seconds. */
  keepaliveMs?: number;
  /** Has the server break any silence this long. After two and a half, `onDisconnect` is called. */
  heartbeatSeconds?: number;
  /** Uses a WebSocket where one opens, so that a browser's tabs do not run out of connections. */
  socket?: boolean;
  /** Ends the updates, as leaving the loop does. */
  signal?: AbortSignal;
  /** Called before the first update, and whenever the connection returns. */
  onConnect?: (table: TableInfo) => void;
  /** Called with the table as each stream opens, and afresh before an update with a new `chapter`. */
  onInfo?: (table: TableInfo) => void;
  /** Called once when the connection drops, or cannot be made. It is then tried again. */
  onDisconnect?: (error: ConnectionError | RefusalError) => void;
}

/** An update that has passed its checks. `checked` says what they could not cover. */
export type CheckedUpdate = Update & {
  checked: Checked;
  /** False while older records are being caught up with: their decisions are long closed. */
  caughtUp: boolean;
};

const KEEPALIVE_MS = 30_000;
const MISSED_HEARTBEATS = 2.5;

/** The newest record that a seat has heard of, by an update or a receipt. */
export class Memory {
  head?: Head;
  /** What has checked the revealed records so far, and goes on from there at the next reveal. */
  opener?: Checker;

  constructor(readonly shown: Shown) {}

  saw({ seq, hash }: Head): void {
    if (!this.head || seq > this.head.seq) this.head = { seq, hash };
  }
}

/** All that a watch needs of one seat at one table. */
export interface Seat {
  connection: Connection;
  client: Client<typeof TableService>;
  tableId: string;
  memory: Memory;
}

/** A table's updates, in order and checked, across any number of connections. */
export async function* updates(
  { connection, client, tableId, memory }: Seat,
  checker: Checker,
  options: UpdatesOptions,
): AsyncGenerator<CheckedUpdate, void> {
  const { remembered, skipOldViews, offersOnDemand, signal, keepaliveMs = KEEPALIVE_MS } = options;
  const { heartbeatSeconds = 0, asSide, remember } = options;
  const how = { skipOldViews, offersOnDemand, heartbeatSeconds, asSide, remember };
  let from = options.from ?? 0;
  let headSeq = 0;
  let reopenedAt = -1;
  const status = new Status(connection, options);
  let deadline = Date.now() + connection.patienceMs;

  for (let tries = 0; !signal?.aborted; tries++) {
    // Taken before the stream opens, since a later receipt may be newer than its first message.
    const heads = [remembered, memory.head].filter((head) => head !== undefined);
    for (const head of heads) if (head.seq >= (checker.head?.seq ?? 0)) checker.expect(head);
    const seqs = heads.map((head) => head.seq);
    const fromSeq = checker.head ? checker.head.seq + 1 : firstToCheck(from, seqs);
    const request = { tableId, fromSeq, ...how };
    const open = (signal: AbortSignal) => {
      const fetched = () => client.watch(request, { signal });
      return options.socket ? watchBySocket(connection, request, signal, fetched) : fetched();
    };
    const stream = listen(
      open,
      keepaliveMs,
      signal,
      heartbeatSeconds * 1000 * MISSED_HEARTBEATS,
      () => status.lost(connection.explain("it has gone quiet").error),
    );
    let answered = false;
    for await (const message of stream) {
      if (message.case === "table") {
        const table = understood(message.value);
        const seen = Math.max(headSeq, ...seqs);
        if (table.headSeq < seen) throw new HistoryError(seen, "is gone");
        checker.expect({ seq: table.headSeq, hash: bytesToHex(table.headHash) });
        checker.meet(table);
        headSeq = table.headSeq;
        if (from === "latest") from = headSeq;
        status.heard(table);
        options.onInfo?.(table);
        [answered, deadline, tries] = [true, Infinity, 0];
      } else if (message.case === "update") {
        const update = message.value;
        status.heard();
        const first = fromSeq ?? headSeq;
        if (!checker.head && update.seq !== first) {
          throw new CheckError("chain", update.seq, `came in place of record ${first}`);
        }
        if (update.chapter && update.seq > Math.max(headSeq, reopenedAt)) {
          // A chapter changes what the table hides and offers, which only a new stream will say.
          reopenedAt = update.seq;
          break;
        }
        const checked = checker.check(update);
        memory.saw(checked);
        if (from !== "latest" && update.seq >= from) {
          yield { ...update, checked, caughtUp: update.seq >= headSeq };
        }
      } else if (!message.case) {
        status.heard();
      } else if (!(message.silent && answered)) {
        const { error, passing } = connection.explain(message.cause);
        if (!passing || Date.now() >= deadline) throw error;
        status.lost(error);
        await backOff(tries, signal);
      }
    }
  }
}

/** Tells the caller each time that the connection comes or goes. */
class Status {
  #connected?: boolean;
  #table?: TableInfo;

  constructor(
    private readonly connection: Connection,
    private readonly options: UpdatesOptions,
  ) {}

  heard(table = this.#table): void {
    this.#table = table;
    if (this.#connected || !table) return;
    if (this.#connected === false) this.connection.sendAgain();
    this.#connected = true;
    this.options.onConnect?.(table);
  }

  lost(error: ConnectionError | RefusalError): void {
    if (this.#connected !== false) this.options.onDisconnect?.(error);
    this.#connected = false;
  }
}

/** A remembered head is checked even when it is older than the first record wanted. */
function firstToCheck(from: number | "latest", remembered: number[]): number | undefined {
  const seqs = from === "latest" ? remembered : [from, ...remembered];
  return seqs.length ? Math.min(...seqs) : undefined;
}

type Heard = WatchResponse["message"] | { case: "lost"; cause: unknown; silent: boolean };

/** One stream's messages, and then how it was lost. Fetch has no pings, so silence ends it too. */
async function* listen(
  open: (signal: AbortSignal) => AsyncIterable<WatchMessage>,
  silenceMs: number,
  signal: AbortSignal | undefined,
  quietMs: number,
  onQuiet: () => void,
): AsyncGenerator<Heard, void> {
  const call = new AbortController();
  const cancel = () => call.abort();
  signal?.addEventListener("abort", cancel);
  const wait = () => [
    setTimeout(cancel, silenceMs),
    quietMs ? setTimeout(onQuiet, quietMs) : undefined,
  ];
  let timers = wait();
  let cause: unknown = "the stream ended";
  let silent = false;
  try {
    for await (const { message } of open(call.signal)) {
      timers.forEach(clearTimeout);
      if (signal?.aborted) return;
      yield message;
      timers = wait();
    }
  } catch (thrown) {
    silent = call.signal.aborted;
    cause = silent ? "it was silent for too long" : thrown;
  } finally {
    timers.forEach(clearTimeout);
    signal?.removeEventListener("abort", cancel);
    cancel();
  }
  if (!signal?.aborted) yield { case: "lost", cause, silent };
}
