import { Checker } from "./checker.js";
import { CheckError } from "./errors.js";
import type { Update } from "./gen/fraylog/v1/record_pb.js";
import { present } from "./present.js";
import type { Shown } from "./shown.js";

/** Asks for a reply that holds one record, and checks that. `meet` brings `shown` up to date. */
export async function checkAlone<Reply extends { update?: Update }>(
  shown: Shown,
  meet: () => Promise<unknown>,
  ask: () => Promise<Reply>,
  wanted: number | undefined,
  asSide: string,
): Promise<Reply> {
  const { hides } = shown;
  let checker = new Checker(shown, { asSide });
  let reply = await ask();
  if (present(reply.update).sealed && !hides) {
    // Whether it may be sealed depends on what was hidden and revealed before it was asked for.
    await meet();
    checker = new Checker(shown, { asSide });
    reply = await ask();
  }
  const update = present(reply.update);
  if (update.seq !== (wanted ?? update.seq)) {
    throw new CheckError("chain", update.seq, `came in place of record ${wanted}`);
  }
  checker.check(update);
  return reply;
}
