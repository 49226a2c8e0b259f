/** A fight read from inside an exported page, and checked as a live one is. */

import { fromBinary } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import {
  CheckError,
  Checker,
  ReplaySchema,
  type Explanation,
  type Replay,
  type Rule,
  type View,
} from "fraylog-client";
import { firstChapter } from "./chapters";
import { Fight, type Past } from "./fight";
import { Images } from "./images";
import { StoredViews } from "./storedViews";

export function replayedFight(base64: string): Fight {
  let replay: Replay;
  let views: StoredViews;
  const viewAt = (seq: number) => {
    try {
      return replay.views.length ? views.at(seq) : replay.records[seq]?.update?.view;
    } catch (error) {
      fight.failure.value = error;
      return undefined;
    }
  };
  const past: Past = {
    view: viewAt,
    explain: (seq) => explanation(rulesAt(replay, seq).rules, replay.records[seq], viewAt(seq)),
    houseRules: (seq) => rulesAt(replay, seq).houseRules,
  };
  const images = new Images((wanted) => {
    const file = replay.images.find(({ name }) => name === wanted);
    return file && new Blob([file.data.slice()]);
  });
  const fight = new Fight(past, images);
  try {
    replay = unpacked(base64);
    views = new StoredViews(replay);
    fight.info.value = replay.table;
    if (replay.table) fight.log.begin([{ chapter: firstChapter(replay.table), first: 0 }], 0);
    const checker = new Checker();
    const { headSeq, headHash } = replay.table ?? {};
    const last = replay.records.at(-1)?.update;
    if (last?.seq !== headSeq || last?.hash.join() !== headHash?.join()) {
      throw new CheckError("chain", last?.seq ?? 0, "is not the last one that this file names");
    }
    for (const [seq, { update }] of replay.records.entries()) {
      // Of a view's parts the checker reads only the chapter, and that only where one begins.
      const view = replay.views.length && !update?.chapter ? replay.views[seq]?.rest : viewAt(seq);
      if (!update || !view) throw new Error("This file is damaged: a record is empty.");
      fight.log.add(update, checker.check({ ...update, view }));
    }
    const view = viewAt(replay.records.length - 1);
    if (view) fight.show(replay.records.length - 1, view);
    fight.lookAt(0);
  } catch (error) {
    fight.failure.value = error;
  }
  return fight;
}

function unpacked(base64: string): Replay {
  try {
    const replay = fromBinary(ReplaySchema, base64Decode(base64));
    if (replay.records.length && replay.rules.length) return replay;
  } catch {
    // Told below, without the decoder's own words.
  }
  throw new Error("The fight inside it cannot be read.");
}

/** The standard rules, with each change up to that record. */
function rulesAt({ rules, rulesChanges }: Replay, seq: number) {
  const changes = rulesChanges.filter((change) => change.seq <= seq);
  const latest = <T>(items: T[], keyOf: (item: T) => string) => [
    ...new Map(items.map((each) => [keyOf(each), each])).values(),
  ];
  const houseRules = latest(
    changes.flatMap((change) => change.houseRules),
    ({ kind, name }) => `${kind} ${name}`,
  );
  return {
    rules: latest([...rules, ...changes.flatMap((change) => change.rules)], ({ id }) => id),
    houseRules: houseRules.filter(({ text }) => text),
  };
}

/** The file holds each rule once, where a server sends them with every explanation. */
function explanation(rules: Rule[], record?: Explanation, view?: View): Explanation | undefined {
  const cited = record?.update?.lines.flatMap(({ rule, roll }) => [
    rule,
    ...(roll?.modifiers.map((modifier) => modifier.rule) ?? []),
  ]);
  return (
    record && {
      ...record,
      update: record.update && { ...record.update, view },
      rules: [...new Set(cited)].flatMap((id) => rules.filter((rule) => rule.id === id)),
    }
  );
}
