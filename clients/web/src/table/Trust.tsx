/** What the page has checked by itself, and the server's full audit. */

import type { Finding, Table, VerifyResponse } from "fraylog-client";
import { Check, Minus, SearchCheck, ShieldAlert, ShieldCheck, ShieldEllipsis } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { Button, Dialog, Field, Notice } from "../ui/controls";
import { classes } from "../ui/classes";
import { counted } from "../ui/lists";
import type { Entry } from "./log";
import { FromTheStart, Waiting } from "./Revealed";
import type { Scene } from "./scene";

const MOST_FINDINGS = 100;
const NOT_CHECKED = [
  "The rest of the story, such as who was hit and how badly.",
  "The map, the figures and their sheets, the odds and the rules' texts.",
  "Whether the rules were applied rightly.",
];

export function TrustBadge(scene: Scene) {
  const [open, setOpen] = useState(false);
  const { log } = scene.fight;
  const { failed, losses, first, shown, revision } = log;
  const records = shown.value + 1 - first.value;
  const sealed = useMemo(
    () => log.held(0, shown.value + 1).filter((entry) => entry.sealed).length,
    [records, revision.value],
  );
  const since = first.value ? `, from chapter ${log.runAt(first.value)?.chapter.number}` : "";
  const state = (sealed ? `chained, ${sealed} sealed` : "checked") + since;
  const alarm =
    (failed.length ? `, ${counted(failed.length, "roll")} thrown away` : "") +
    (losses.length ? ", some lost" : "");
  return (
    <>
      <Button
        kind={classes("chip trust", { alarmed: alarm })}
        icon={alarm ? ShieldAlert : sealed ? ShieldEllipsis : ShieldCheck}
        label={`${counted(records, "record")} ${state}${alarm}`}
        onClick={() => setOpen(true)}
      >
        {records}{" "}
        <span class="roomy">
          {records === 1 ? "record" : "records"} {state}
          {alarm}
        </span>
      </Button>
      {open && <TrustDialog {...scene} onClose={() => setOpen(false)} />}
    </>
  );
}

function TrustDialog({ fight, controller, info, onClose }: Scene & { onClose: () => void }) {
  const { log, remembered } = fight;
  const [entries, first] = [log.held(), log.first.value];
  const head = entries.at(-1);
  const dice = (source: string) => log.dice.get(source) ?? 0;
  const sealed = entries.some((entry) => entry.sealed);
  const whole = entries.filter((entry) => !entry.sealed).length;
  const hides = info.hide.length > 0;
  const faces = (source: string, kind: string) =>
    dice(source) > 0 &&
    `${counted(dice(source), `${kind}die face`)}, worked out again from ${first ? "one unbroken chain of secrets" : `a secret that was fixed before ${dice(source) === 1 ? "it was" : "they were"} rolled`}.`;
  const checks = [
    `${counted(entries.length, "record")}${first ? `, from record ${first} on` : ""}, each chained by its hash to the one before.`,
    faces("chain", hides ? "public " : "") ||
      (!first &&
        `The secret behind the ${hides ? "public " : ""}dice is fixed. None has been drawn from it yet.`),
    faces("secret", "secret "),
    whole > 0 &&
      `${sealed ? "In the revealed records, each" : "Each"} roll shown, with its number needed, modifiers, total and outcome, and the words of each note and reason. No roll is missing.`,
    hides &&
      controller &&
      !controller.isGm.value &&
      whole > 0 &&
      `${counted(whole, "revealed record")}, read whole. Any that this browser saw sealed has the hash, dice and rolls that it kept from then.`,
    first > 0 &&
      log.openedTo >= 0 &&
      `Records 0 to ${log.openedTo}, read whole at their reveal, and held to what this browser was shown of them sealed.`,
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
      {first > 0 && <EarlierChapters fight={fight} />}
      {hides && <FromTheStart log={log} at={fight.moment.value} />}
      <Waiting log={log} />
      <Excuse
        text="The server says that a fault made it throw these rolls away."
        entries={log.failed}
        lookAt={lookAt}
      />
      <Excuse
        text="The server says that its store lost records, and that it went on with new dice."
        entries={log.losses}
        lookAt={lookAt}
      />
      {dice("entered") > 0 && (
        <p>{counted(dice("entered"), "face")} came from real dice, on trust.</p>
      )}
      {dice("reused") > 0 && (
        <p>The GM reused {counted(dice("reused"), "face")} from earlier rolls.</p>
      )}
      {info.practice && (
        <Notice>This is a practice table: whoever knows its seed can foresee the dice.</Notice>
      )}
      <h3>Not checked here</h3>
      <ul class="checks unchecked">
        {NOT_CHECKED.map((text) => (
          <li key={text}>
            <Minus aria-hidden="true" /> {text}
          </li>
        ))}
      </ul>
      <p>
        {sealed && "What is sealed can be checked only after the reveal. "}
        {controller
          ? "To check those on your own computer, save the Replay page under Table, compare it with what you saw, and run "
          : "To check those, and this page's own program, run "}
        <code>fraylog verify FILE.html</code>. No check catches a host who peeks at the secret.
      </p>
      <Field label={`The hash of record ${head?.seq ?? 0}`}>
        <code class="hash">{head?.hash}</code>
      </Field>
      <p class="faint">
        {controller
          ? "This browser remembers it, and stops if the log is ever rewritten."
          : "Compare it with one that a player kept: anyone can make up a whole log."}
      </p>
      {controller && <Audit table={controller.live.table} head={head?.hash} lookAt={lookAt} />}
    </Dialog>
  );
}

function EarlierChapters({ fight }: Pick<Scene, "fight">) {
  return (
    <section class="stack" aria-label="Earlier chapters">
      <h3>Earlier chapters</h3>
      <p>
        This page began reading at record {fight.log.first.value}, so that joining stays quick. That
        the dice follow from the secret fixed in record 0 is not checked until it reads the rest.
      </p>
      <Button icon={SearchCheck} onClick={() => fight.readBackTo(0)}>
        Check the whole log
      </Button>
    </section>
  );
}

function Excuse({
  text,
  entries,
  lookAt,
}: {
  text: string;
  entries: Entry[];
  lookAt: (seq: number) => void;
}) {
  if (!entries.length) return null;
  return (
    <Notice>
      {text} A host could say so to be rid of a roll.
      <span class="row">
        {entries.slice(-MOST_FINDINGS).map(({ seq }) => (
          <Button key={seq} kind="chip" onClick={() => lookAt(seq)}>
            Record {seq}
          </Button>
        ))}
      </span>
    </Notice>
  );
}

function conclusion({ ok, problems }: VerifyResponse): string {
  if (ok) return "The server's audit found no sign of tampering";
  return problems.length ? "The audit found problems" : "The audit could not check everything";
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
    ["Could not be checked", audit.unchecked],
    ["Worth knowing", audit.marks],
  ];
  return (
    <>
      <h3>{conclusion(audit)}</h3>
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
