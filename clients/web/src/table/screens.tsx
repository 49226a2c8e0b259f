/** Getting to a table: connecting or unpacking, and saying so when that fails. */

import { CheckError, HistoryError, parseInvite, RefusalError } from "fraylog-client";
import { useEffect, useMemo } from "preact/hooks";
import { forgetVisit } from "../memory";
import { Controller } from "../play/controller";
import { Lobby } from "../ui/Brand";
import { Button, Problem } from "../ui/controls";
import { useLoad } from "../ui/useLoad";
import type { Fight } from "./fight";
import { Live } from "./live";
import { replayedFight } from "./replay";
import { TableScreen } from "./TableScreen";

export function LiveTable({ link, at }: { link: string; at?: number }) {
  const { value: invite, error } = useLoad(() => parseInvite(link), [link]);
  if (error) return <Stopped error={error} />;
  return invite && <Seated link={link} at={at} />;
}

function Seated({ link, at }: { link: string; at?: number }) {
  const controller = useMemo(() => new Controller(new Live(link)), [link]);
  const { live } = controller;
  useEffect(() => {
    const leaving = new AbortController();
    live.follow(leaving.signal, at).catch((error: unknown) => (live.fight.failure.value = error));
    const stopTracking = controller.track();
    return () => {
      leaving.abort();
      stopTracking();
    };
  }, [controller]);
  return <TableOnceLoaded fight={live.fight} controller={controller} />;
}

export function ReplayedTable({ base64 }: { base64: string }) {
  return <TableOnceLoaded fight={useMemo(() => replayedFight(base64), [base64])} />;
}

function TableOnceLoaded({ fight, controller }: { fight: Fight; controller?: Controller }) {
  const [error, info, view] = [fight.failure.value, fight.info.value, fight.view.value];
  if (error) return <Stopped error={error} tableId={controller?.live.table.id} />;
  if (info?.map && view)
    return <TableScreen {...{ fight, controller, info, view }} map={info.map} />;
  return (
    <Lobby narrow>
      <p class="card" role="status">
        {fight.connected.value ? "Taking your seat…" : "The server does not answer. Trying again…"}
      </p>
    </Lobby>
  );
}

function Stopped({ error, tableId }: { error: unknown; tableId?: string }) {
  const [title, advice] = adviceOn(error);
  function startAfresh() {
    if (tableId) forgetVisit(tableId);
    location.reload();
  }
  return (
    <Lobby narrow>
      <section class="card stack">
        <h2>{title}</h2>
        <Problem error={error} />
        <p>{advice}</p>
        {tableId && error instanceof HistoryError ? (
          <Button onClick={startAfresh}>Forget what I saw, and join anyway</Button>
        ) : (
          <Button onClick={() => location.reload()}>Try again</Button>
        )}
      </section>
    </Lobby>
  );
}

function adviceOn(error: unknown): [string, string] {
  if (error instanceof HistoryError) {
    return [
      "This is not the fight that you saw",
      "The log has been rewritten or cut short. Ask the host whether they restored a backup, or their database lost records.",
    ];
  }
  if (error instanceof CheckError) {
    return [
      "The record does not check out",
      "It is damaged or has been tampered with, so the page will not show it.",
    ];
  }
  if (error instanceof RefusalError && error.reason === "too-new") {
    return ["This table needs a newer Fraylog", "Reload the page, or ask the host to upgrade."];
  }
  if (error instanceof RefusalError)
    return ["This link does not open a seat", "Ask your GM for a new link."];
  return [
    "The table cannot be opened",
    "Check that the whole link was copied, and that the server is running.",
  ];
}
