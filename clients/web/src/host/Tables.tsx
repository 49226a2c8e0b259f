/** The tables that the server keeps. */

import type { Host, RuleSet, TableSummary } from "fraylog-client";
import { Crown, Play, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { enter } from "../address";
import { forgetVisit, visitTo } from "../memory";
import { Button, Dialog, IconButton, Problem } from "../ui/controls";
import { seatTitle } from "../ui/Links";
import { counted } from "../ui/lists";
import { useLoad } from "../ui/useLoad";

const PAGE = 10;

function standing({ over, winner, awaits }: TableSummary): string {
  if (over) return winner ? `Over: the ${winner} side won` : "Over: a draw";
  return awaits.length ? `Waiting for ${awaits.map(seatTitle).join(", ")}` : "";
}

export function Tables({ host, ruleSets }: { host: Host; ruleSets: RuleSet[] }) {
  const [deleted, setDeleted] = useState<string>();
  const [doomed, setDoomed] = useState<TableSummary>();
  const [shown, setShown] = useState(PAGE);
  const { value: tables = [], error } = useLoad(() => host.tables(), [host, deleted]);

  async function remove({ tableId }: TableSummary) {
    await host.deleteTable(tableId);
    forgetVisit(tableId);
    setDeleted(tableId);
    setDoomed(undefined);
  }

  if (!tables.length) return <Problem error={error} />;
  return (
    <section class="stack" aria-label="Your tables">
      <h2>Your tables</h2>
      <ul class="card tables">
        {tables.slice(0, shown).map((table) => {
          const { tableId, title, rules, records, openedMs } = table;
          const visit = visitTo(tableId);
          const opened = new Date(openedMs).toLocaleString([], {
            dateStyle: "medium",
            timeStyle: "short",
          });
          return (
            <li key={tableId}>
              <p>
                <strong>{title}</strong>
                <span class="faint small">
                  {ruleSets.find(({ name }) => name === rules)?.title ?? rules} ·{" "}
                  {counted(records, "record")} · {opened}
                </span>
                <span class="small">{standing(table)}</span>
              </p>
              <div class="row">
                {visit && visit.seat !== "gm" && (
                  <Button icon={Play} onClick={() => enter(visit.link)}>
                    Go on as {seatTitle(visit.seat)}
                  </Button>
                )}
                <Button
                  icon={Crown}
                  onClick={async () => enter((await host.recoverTable(tableId)).link)}
                >
                  Sit as GM
                </Button>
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
      {doomed && (
        <Dialog title="Delete this table?" onClose={() => setDoomed(undefined)}>
          <p>
            “{doomed.title}” and its {counted(doomed.records, "record")} will be gone for good.
          </p>
          <Button kind="danger" icon={Trash2} onClick={() => remove(doomed)}>
            Delete for good
          </Button>
        </Dialog>
      )}
    </section>
  );
}
