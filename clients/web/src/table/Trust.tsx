/** What the page has checked by itself, and the server's full audit. */

import type { Finding, Table, VerifyResponse } from "fraylog-client";
import { Check, SearchCheck, ShieldCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button, Dialog, Field, Notice } from "../ui/controls";
import { counted } from "../ui/lists";
import type { Scene } from "./TableScreen";

const MOST_FINDINGS = 100;

export function TrustBadge(scene: Scene) {
  const [open, setOpen] = useState(false);
  const records = scene.fight.log.shown.value + 1;
  return (
    <>
      <Button
        kind="chip trust"
        icon={ShieldCheck}
        label={`${counted(records, "record")} checked`}
        onClick={() => setOpen(true)}
      >
        {records}
        <span class="roomy">checked</span>
      </Button>
      {open && <TrustDialog {...scene} onClose={() => setOpen(false)} />}
    </>
  );
}

function TrustDialog({ fight, hand, info, onClose }: Scene & { onClose: () => void }) {
  const { log, remembered } = fight;
  const head = log.entries.at(-1);
  const dice = (source: string) => log.dice.get(source) ?? 0;
  const checks = [
    `${counted(log.entries.length, "record")}, each chained by its hash to the one before.`,
    `${counted(dice("chain"), "die face")}, worked out again from a secret that was fixed before they were rolled.`,
    remembered &&
      `The log has only grown since your last visit, when it ended at record ${remembered.seq}.`,
  ];
  function lookAt(seq: number) {
    fight.lookAt(seq);
    onClose();
  }
  return (
    <Dialog title="Checked in this browser" onClose={onClose}>
      <ul class="checks">
        {checks.filter(Boolean).map((text) => (
          <li key={text}>
            <Check aria-hidden="true" /> {text}
          </li>
        ))}
      </ul>
      {dice("entered") > 0 && (
        <p>{counted(dice("entered"), "face")} came from real dice, on trust.</p>
      )}
      {dice("reused") > 0 && (
        <p>The GM reused {counted(dice("reused"), "face")} from earlier rolls.</p>
      )}
      {info.practice && (
        <Notice>This is a practice table: whoever knows its seed can foresee the dice.</Notice>
      )}
      <Field label={`The hash of record ${head?.seq ?? 0}`}>
        <code class="hash">{head?.hash}</code>
      </Field>
      <p class="faint">
        {hand
          ? "This browser remembers it, and stops if the log is ever rewritten. "
          : "Compare it with one that a player kept. "}
        These checks do not cover how the rules were applied, or a host who peeks at the secret.
      </p>
      {hand && <Audit table={hand.live.table} head={head?.hash} lookAt={lookAt} />}
    </Dialog>
  );
}

function Audit({
  table,
  head,
  lookAt,
}: {
  table: Table;
  head?: string;
  lookAt: (seq: number) => void;
}) {
  const [audit, setAudit] = useState<VerifyResponse>();
  if (!audit) {
    return (
      <Button icon={SearchCheck} onClick={async () => setAudit(await table.verify(head))}>
        Have the server audit every ruling
      </Button>
    );
  }
  const lists: [string, Finding[]][] = [
    ["Problems", audit.problems],
    ["Today's rules would differ", audit.differences],
    ["Worth knowing", audit.marks],
  ];
  return (
    <>
      <h3>{audit.ok ? "The audit found no sign of tampering" : "The audit found problems"}</h3>
      {lists.map(
        ([title, findings]) =>
          findings.length > 0 && (
            <Field key={title} label={`${title} (${findings.length})`}>
              {findings.slice(-MOST_FINDINGS).map(({ seq, text }, index) => (
                <Button key={index} kind="offer" onClick={() => lookAt(seq)}>
                  <span>{text}</span> <span class="badge">{seq}</span>
                </Button>
              ))}
            </Field>
          ),
      )}
    </>
  );
}
