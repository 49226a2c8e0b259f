/** Getting to a table: connecting or unpacking, and saying so when that fails. */

import { parseInvite } from "fraylog-client";
import { useEffect, useMemo } from "preact/hooks";
import { Controller } from "../play/controller";
import { track } from "../play/tracking";
import { Lobby } from "../ui/Brand";
import { useLoad } from "../ui/useLoad";
import type { Fight } from "./fight";
import { Live } from "./live";
import { replayedFight } from "./replay";
import { Stopped, WaysOn } from "./Stopped";
import { TableScreen } from "./TableScreen";

export function LiveTable({ link, at }: { link: string; at?: string }) {
  const { value: invite, error } = useLoad(() => parseInvite(link), [link]);
  if (error) return <Stopped error={error} link={link} />;
  return invite && <Seated link={link} at={at} />;
}

function Seated({ link, at }: { link: string; at?: string }) {
  const controller = useMemo(() => new Controller(new Live(link)), [link]);
  const { live } = controller;
  useEffect(() => {
    const leaving = new AbortController();
    live.follow(leaving.signal, at).catch((error: unknown) => (live.fight.failure.value = error));
    const stopTracking = track(controller);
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
  const place = { link: controller?.live.link, tableId: controller?.live.table.id };
  if (error) return <Stopped error={error} {...place} />;
  if (info?.map && view)
    return <TableScreen {...{ fight, controller, info, view }} map={info.map} />;
  return (
    <Lobby narrow>
      <p class="card" role="status">
        {fight.connected.value ? "Taking your seat…" : "The server does not answer. Trying again…"}
      </p>
      {!fight.connected.value && <WaysOn {...place} />}
    </Lobby>
  );
}
