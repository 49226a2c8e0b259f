// Puts this SDK through the shared suite. See tests/conformance/README.md.
import { createInterface } from "node:readline";
import { fromJson } from "@bufbuild/protobuf";
import * as sdk from "fraylog-client";
import { tour } from "./tour.js";

const bytes = (hex) => Buffer.from(hex, "hex");
const say = (line) => console.log(JSON.stringify(line));
const seat = (request) => sdk.join(request.link, { patienceMs: request.patience_ms });

const operations = {
  tour,
  faces: ({ link, sides }) => sdk.faces(bytes(link), sides),

  invite({ link }) {
    const { tableId, token, grpc, tls } = sdk.parseInvite(link);
    return { table: tableId, token, grpc, tls };
  },

  check({ records, expect }) {
    const checker = new sdk.Checker();
    if (expect) checker.expect(expect);
    for (const { seq, body, previous_hash, hash, shown, told } of records) {
      const rest = told
        ? fromJson(sdk.UpdateSchema, told)
        : { lines: shown && [{ roll: { faces: shown } }] };
      const previousHash = bytes(previous_hash);
      checker.check({ ...rest, seq, body: bytes(body), previousHash, hash: bytes(hash) });
    }
    return checker.head;
  },

  async watch(request) {
    const { from, remembered, until, keepalive_ms: keepaliveMs } = request;
    const table = seat(request);
    if (request.command) await table.submit(fromJson(sdk.CommandSchema, request.command));
    for await (const update of table.updates({ from, remembered, keepaliveMs })) {
      const { seq, hash, failed } = update.checked;
      const lines = update.lines.map((line) => line.text);
      say({
        update: { seq, hash, caught_up: update.caughtUp, lines, failed: failed || undefined },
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

  async bot(request) {
    const table = seat(request);
    const { checked } = await table.runBot((decision) => table.suggest(decision.id));
    return { seq: checked.seq, hash: checked.hash };
  },
};

function describe(error) {
  const { reason, rule, kind, seq } = error;
  if (error instanceof sdk.InviteError) return { type: "invite" };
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
