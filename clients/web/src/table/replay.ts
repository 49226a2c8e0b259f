/** A fight read from inside an exported page, and checked as a live one is. */

import { fromBinary } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import { CheckError, Checker, ReplaySchema, type Explanation, type Replay } from "fraylog-client";
import { Fight } from "./fight";

export function replayedFight(base64: string): Fight {
  let replay: Replay;
  const fight = new Fight({
    view: (seq) => replay.records[seq]?.update?.view,
    explain: (seq) => withRules(replay, replay.records[seq]),
  });
  try {
    replay = fromBinary(ReplaySchema, base64Decode(base64));
    fight.info.value = replay.table;
    const checker = new Checker();
    const { headSeq, headHash } = replay.table ?? {};
    const last = replay.records.at(-1)?.update;
    if (last?.seq !== headSeq || last?.hash.join() !== headHash?.join()) {
      throw new CheckError("chain", last?.seq ?? 0, "is not the last one that this file names");
    }
    for (const { update } of replay.records) {
      if (!update?.view) throw new Error("This file is damaged: a record is empty.");
      fight.log.add(update, checker.check(update));
      fight.show(update.seq, update.view);
    }
    fight.lookAt(0);
  } catch (error) {
    fight.failure.value = error;
  }
  return fight;
}

/** The file holds each rule once, where a server sends them with every explanation. */
function withRules({ rules }: Replay, record: Explanation | undefined): Explanation | undefined {
  const cited = record?.update?.lines.flatMap(({ rule, roll }) => [
    rule,
    ...(roll?.modifiers.map((modifier) => modifier.rule) ?? []),
  ]);
  return (
    record && {
      ...record,
      rules: [...new Set(cited)].flatMap((id) => rules.filter((rule) => rule.id === id)),
    }
  );
}
