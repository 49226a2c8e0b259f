// Puts this SDK through the shared suite. See tests/conformance/README.md.
import { createInterface } from "node:readline";
import { fromJson } from "@bufbuild/protobuf";
import * as sdk from "fraylog-client";
import { prepare, tour } from "./tour.js";

const bytes = (hex) => Buffer.from(hex, "hex");
const say = (line) => console.log(JSON.stringify(line));
const seat = (request) => sdk.join(request.link, { patienceMs: request.patience_ms });

const operations = {
  tour,
  prepare,
  faces: ({ link, sides }) => sdk.faces(bytes(link), sides),

  invite({ link }) {
    const { tableId, token, grpc, tls } = sdk.parseInvite(link);
    return { table: tableId, token, grpc, tls };
  },

  check({ earlier = [], records, expect, table }) {
    const memory = new sdk.Shown();
    checkAll(new sdk.Checker(memory), earlier);
    // As a page does across a reload.
    const checker = new sdk.Checker(new sdk.Shown(memory.save()));
    if (expect) checker.expect(expect);
    if (table) checker.meet(fromJson(sdk.TableInfoSchema, table));
    checkAll(checker, records);
    return checker.head;
  },

  async state(request) {
    const { update } = await seat(request).state(request.seq, { asSide: request.as_side });
    return { sealed: update.sealed !== undefined };
  },

  async opened(request) {
    const records = await seat(request).opened();
    const figures = records.length ? sdk.openingFigures(records[0]) : [];
    figures.sort((a, b) => (a.id < b.id ? -1 : 1));
    return {
      records: records.length,
      figures: figures.map((each) => ({ ...each, at: [each.at.x, each.at.y] })),
    };
  },

  async image(request) {
    const file = await seat(request).image(request.image);
    return Buffer.from(await file.arrayBuffer()).toString("hex");
  },

  async watch(request) {
    const { from, remembered, until, keepalive_ms: keepaliveMs, as_side: asSide } = request;
    const table = seat(request);
    if (request.command) await table.submit(fromJson(sdk.CommandSchema, request.command));
    let info;
    const how = { from, remembered, keepaliveMs, asSide, remember: request.remember };
    for await (const update of table.updates({ ...how, onInfo: (fresh) => (info = fresh) })) {
      const { seq, hash, failed, sealed, uncheckedLines } = update.checked;
      const more = { failed: failed || undefined, unchecked: sealed ? uncheckedLines : undefined };
      const lines = update.lines.map((line) => line.text);
      say({
        update: {
          seq,
          hash,
          caught_up: update.caughtUp,
          lines,
          ...more,
          hide: update.chapter && info.hide,
        },
      });
      if (until === undefined ? update.caughtUp && update.view.result : seq === until) {
        // A collection is what makes Node forget to close an aborted fetch.
        globalThis.gc();
        return null;
      }
    }
  },

  async submit(request) {
    const command = fromJson(sdk.CommandSchema, request.command);
    const { seq, hash, repeated } = await seat(request).submit(command, { id: request.id });
    return { seq, hash: Buffer.from(hash).toString("hex"), repeated };
  },

  async move_on({ scenario: file, id, ...request }) {
    const table = seat(request);
    const { kept, chapter } = await table.nextFight({ file }, { id });
    const { receipt } = await table.nextFight({ file }, { id });
    const lines = await table.export(sdk.ExportFormat.JSONL, undefined, {
      chapter: chapter.number,
    });
    return {
      kept,
      repeated: receipt.repeated,
      titles: (await table.chapters()).map((span) => span.chapter.title),
      party: (await table.party()).ids,
      lines: (await lines.text()).trim().split("\n").length,
    };
  },

  async plan({ figure, ...request }) {
    const table = seat(request);
    const { text } = await table.setPlan((await table.planOffers(figure)).plans[0]);
    const left = (await table.plans()).length;
    await table.setPlan({ figure });
    return { text, left, cleared: (await table.plans()).length };
  },

  async bot(request) {
    const table = seat(request);
    const { checked } = await table.runBot((decision) => table.suggest(decision.id));
    return { seq: checked.seq, hash: checked.hash };
  },
};

function checkAll(checker, records) {
  for (const { seq, body, previous_hash, hash, shown, told } of records) {
    const rest = told
      ? fromJson(sdk.UpdateSchema, told)
      : { lines: shown && [{ roll: { faces: shown } }] };
    const previousHash = bytes(previous_hash);
    checker.check({ ...rest, seq, body: bytes(body), previousHash, hash: bytes(hash) });
  }
}

function describe(error) {
  const { reason, rule, kind, seq } = error;
  if (error instanceof sdk.InviteError) return { type: "invite" };
  if (error instanceof sdk.ImageError) return { type: "image" };
  if (error instanceof sdk.RefusalError) return { type: "refusal", reason, rule };
  if (error instanceof sdk.ConnectionError) return { type: "connection" };
  if (error instanceof sdk.HistoryError) return { type: "history" };
  if (error instanceof sdk.CheckError) return { type: "check", kind, seq };
  throw error;
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  try {
    say({ ok: await operations[request.op](request) });
  } catch (error) {
    say({ error: describe(error) });
  }
}
