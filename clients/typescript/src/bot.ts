import { RefusalError } from "./errors.js";
import type { Command, Decision } from "./gen/fraylog/v1/command_pb.js";
import type { TableInfo } from "./gen/fraylog/v1/record_pb.js";
import type { View } from "./gen/fraylog/v1/view_pb.js";
import type { CheckedUpdate, UpdatesOptions } from "./updates.js";

export type Choose = (decision: Decision, view: View) => Command | Promise<Command>;

interface Playable {
  info(): Promise<TableInfo>;
  updates(options: UpdatesOptions): AsyncIterable<CheckedUpdate>;
  submit(command: Command, options: { bot: boolean }): Promise<{ seq: number }>;
}

export async function runBot(table: Playable, choose: Choose): Promise<CheckedUpdate> {
  const { seat } = await table.info();
  let newest = 0;
  for await (const update of table.updates({ skipOldViews: true })) {
    const { seq, view, caughtUp } = update;
    if (!view || !caughtUp || seq < newest) continue;
    if (view.result) return update;
    // An optional decision opens again after each answer, so a bot that took them would never rest.
    const decision = view.decisions.find((each) => each.seat === seat && each.id && !each.optional);
    if (!decision) continue;
    try {
      newest = (await table.submit(await choose(decision, view), { bot: true })).seq;
    } catch (error) {
      // If someone else got in first, the choice is made again from where the fight is now.
      if (error instanceof RefusalError) newest = (await table.info()).headSeq;
      if (newest <= seq) throw error;
    }
  }
  throw new Error("The updates ended without an error.");
}
