/** The tables that the server keeps. */

import { Role, type Host, type RuleSet, type TableSummary } from "fraylog-client";
import { Bell, Crown, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { enter } from "../address";
import { forgetVisit, visitTo } from "../memory";
import { peek, SeatLinks } from "../start/Visits";
import { ConfirmRemoval } from "../ui/ConfirmRemoval";
import { Button, IconButton, Problem } from "../ui/controls";
import { seatTitle } from "../ui/Links";
import { counted, origin } from "../ui/lists";
import { useLoad } from "../ui/useLoad";
import { Notifications } from "./Notifications";

const FIRST_SHOWN = 3;
const PAGE = 10;

function standing({ over, winner, awaits }: TableSummary): string {
  if (over) return winner ? `Over: the ${winner} side won` : "Over: a draw";
  return awaits.length ? `Waiting for ${awaits.map(seatTitle).join(", ")}` : "";
}

export function Tables({ host, ruleSets }: { host: Host; ruleSets: RuleSet[] }) {
  const [deleted, setDeleted] = useState<string>();
  const [doomed, setDoomed] = useState<TableSummary>();
  const [notifying, setNotifying] = useState<string>();
  const [shown, setShown] = useState(FIRST_SHOWN);
  const { value: tables = [], error } = useLoad(() => host.tables(), [host, deleted]);

  async function remove({ tableId }: TableSummary) {
    await host.deleteTable(tableId);
    forgetVisit(tableId);
    setDeleted(tableId);
    setDoomed(undefined);
  }

  /** A seat can have only so many links, so the one that this browser has is tried first. */
  async function sitAsGm(tableId: string) {
    const kept = visitTo(tableId)?.seats.find(({ role }) => role === Role.GM)?.link;
    const works = kept && (await peek(kept)) !== "dead";
    enter(works ? kept : (await host.recoverTable(tableId)).link);
  }

  if (!tables.length) return <Problem error={error} />;
  return (
    <section class="stack" aria-label="Your tables">
      <h2>Your tables</h2>
      <ul class="card tables">
        {tables.slice(0, shown).map((table) => {
          const { tableId, title, rules, records, openedMs, copiedAt } = table;
          const known = visitTo(tableId)?.seats ?? [];
          return (
            <li key={tableId}>
              <p>
                <strong>{title}</strong>
                <span class="faint small">
                  {ruleSets.find(({ name }) => name === rules)?.title ?? rules} ·{" "}
                  {counted(records, "record")} · {origin(openedMs, copiedAt)}
                </span>
                <span class="small">{standing(table)}</span>
              </p>
              <div class="row">
                <SeatLinks seats={known.filter(({ role }) => role === Role.PLAYER)} />
                <Button icon={Crown} onClick={() => sitAsGm(tableId)}>
                  Sit as GM
                </Button>
                <IconButton
                  icon={Bell}
                  label={`Notifications for ${title}`}
                  onClick={() => setNotifying(tableId)}
                />
                <IconButton
                  icon={Trash2}
                  label={`Delete ${title}`}
                  onClick={() => setDoomed(table)}
                />
              </div>
            </li>
          );
        })}
      </ul>
      {tables.length > shown && (
        <Button onClick={() => setShown(shown + PAGE)}>Show older tables</Button>
      )}
      {notifying && (
        <Notifications host={host} tableId={notifying} onClose={() => setNotifying(undefined)} />
      )}
      {doomed && (
        <ConfirmRemoval
          title="Delete this table?"
          confirm="Delete for good"
          onConfirm={() => remove(doomed)}
          onClose={() => setDoomed(undefined)}
        >
          “{doomed.title}” and its {counted(doomed.records, "record")} will be gone for good.
        </ConfirmRemoval>
      )}
    </section>
  );
}
