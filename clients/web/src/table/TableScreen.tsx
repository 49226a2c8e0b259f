/** The table's layout: the board with its banner and timeline, and the panels beside or below it. */

import { Role } from "fraylog-client";
import { Armchair, Gavel, ScrollText, Swords, Users, type LucideIcon } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { showMoment } from "../address";
import { Board, type Tap } from "../board/Board";
import { keepLooks } from "../board/sides";
import { OnwardDialog } from "../chapters/Onward";
import { LogPanel } from "../dispute/LogPanel";
import { Rulings } from "../dispute/Rulings";
import { Timeline } from "../dispute/Timeline";
import { ActionPanel } from "../play/ActionPanel";
import { Herald } from "../play/Herald";
import { marksOf } from "../play/onMap";
import { useTableKeys } from "../play/keys";
import { tapOnMap } from "../play/taps";
import { knownSeatTitle } from "../start/Visits";
import { Crest } from "../ui/Brand";
import { classes } from "../ui/classes";
import { Problem } from "../ui/controls";
import { Banner } from "./Banner";
import { figuresOf, seatLabel, sideOf } from "./fight";
import { BeforeOrAfter, DiceTray } from "./overlays";
import type { Scene } from "./scene";
import { SeeAs } from "./Secrets";
import { useSeenAs } from "./seeAs";
import { Sheets } from "./Sheets";
import { useShownView } from "./shownView";
import { TablePanel } from "./TablePanel";
import { TrustBadge } from "./Trust";

const TABS = { Play: Swords, Log: ScrollText, Figures: Users, Rulings: Gavel, Table: Armchair };
type Tab = keyof typeof TABS;
const ADDRESS_SETTLE_MS = 100;
/** As in phone.css: the actions share their place with the other panels. */
const onePanel = matchMedia("(width < 860px)");

export function TableScreen(own: Scene) {
  const scene = useSeenAs(own) ?? own;
  const { fight, controller, info, map, view, asSide } = scene;
  const seated = own.controller;
  const moment = fight.moment.value;
  const [picked, setTab] = useState<Tab>(controller && moment === undefined ? "Play" : "Log");
  const hidden = [!controller && "Play", (!controller || info.role !== Role.GM) && "Rulings"];
  const tab = hidden.includes(picked) ? "Log" : picked;
  const [sheet, setSheet] = useState<string>();
  const [before, setBefore] = useState(false);
  const { view: shown, seq, loading, error, wounds } = useShownView(fight, view, before);
  const playing = moment === undefined ? controller : undefined;
  const draft = playing?.draft.value ?? playing?.considered.value ?? playing?.reach.value;
  const myTurn = Boolean(seated?.awaited.value.length);
  const imageUrl = useMemo(() => fight.images.at(seq), [fight, seq]);
  const spot = playing?.spot.value;

  const frame = useRef<HTMLDivElement>(null);

  useTableKeys(frame, scene, () => open("Play"));
  useLayoutEffect(() => (info.hide.length ? keepLooks() : undefined), [info.hide.length > 0]);
  useEffect(() => setSheet(undefined), [view.chapter?.number]);
  useEffect(() => setBefore(false), [moment]);
  useEffect(() => {
    // A browser limits how often its address changes, so scrubbing is left to settle.
    const timer = setTimeout(() => seated && showMoment(info.tableId, moment), ADDRESS_SETTLE_MS);
    return () => clearTimeout(timer);
  }, [moment]);
  useEffect(() => {
    document.title = `${myTurn ? "● Your turn · " : ""}${info.title} · Fraylog`;
  }, [myTurn, info]);

  function onTap(tap: Tap) {
    if (playing && tapOnMap(playing, tap, view.map ?? map, tab === "Rulings")) {
      if (onePanel.matches && !playing.spot.peek() && tab !== "Rulings") setTab("Play");
    } else if (tap.figure) {
      setSheet(tap.figure);
      setTab("Figures");
    }
  }

  function open(next: Tab) {
    if (next === "Play" || next === "Rulings") fight.lookAt(undefined);
    setTab(next);
  }

  const tabs = (Object.entries(TABS) as [Tab, LucideIcon][]).filter(
    ([name]) => !hidden.includes(name),
  );
  return (
    <div
      ref={frame}
      class={classes("table", `on-${tab.toLowerCase()}`, {
        drafting: controller?.draft.value ?? spot,
      })}
    >
      <header class="top">
        {seated ? (
          <a href="#" aria-label="Your tables">
            <Crest />
          </a>
        ) : (
          <Crest />
        )}
        <div class="titles">
          <h1>{shown.chapter?.title ?? info.title}</h1>
          <p class="caption">{shown.caption}</p>
        </div>
        <span class="badge seat">
          {seated
            ? knownSeatTitle({ label: seatLabel(view, info.seat), role: info.role })
            : "Replay"}
        </span>
        {seated && <SeeAs {...own} controller={seated} />}
        <TrustBadge {...own} />
      </header>
      <main class={classes("stage", { past: seated && (moment ?? asSide) !== undefined })}>
        <Banner
          {...scene}
          shown={shown}
          loading={loading}
          onNow={() => open(tab === "Log" ? "Play" : tab)}
          onOwnView={() => seated && (seated.live.asSide.value = undefined)}
        />
        <Problem error={error} />
        <Board
          key={shown.chapter?.number}
          map={map}
          view={shown}
          label="The map"
          imageUrl={imageUrl}
          own={asSide === undefined ? figuresOf(shown, info.seat) : sideOf(shown, asSide)}
          wounds={wounds}
          closeUps
          confirming={Boolean(playing?.draft.value)}
          marks={{
            ...(draft && marksOf(draft, view)),
            spot: playing?.draft.value ? undefined : spot,
          }}
          selected={playing?.selected.value}
          onTap={onTap}
          onApproach={(figure) => playing?.expect(figure)}
        >
          {!loading && <DiceTray key={asSide} fight={fight} view={shown} />}
          {Boolean(moment) && <BeforeOrAfter before={before} onPick={setBefore} />}
        </Board>
        {seated && <Herald log={own.fight.log} />}
        <Timeline
          {...scene}
          live={Boolean(seated)}
          onScrub={() => setTab((open) => (open === "Figures" ? open : "Log"))}
        />
      </main>
      <aside class="side">
        {controller && <ActionPanel {...scene} controller={controller} />}
        <nav class="tabs" aria-label="Panels">
          {tabs.map(([name, Icon]) => (
            <button
              key={name}
              class={classes(`tab-${name.toLowerCase()}`, { calling: name === "Play" && myTurn })}
              aria-current={tab === name}
              onClick={() => open(name)}
            >
              <Icon aria-hidden="true" />
              {name}
            </button>
          ))}
        </nav>
        {(tab === "Log" || tab === "Play") && (
          <LogPanel key={asSide} {...scene} onOpen={() => setTab("Log")} />
        )}
        {tab === "Figures" && <Sheets {...scene} shown={shown} opened={sheet} />}
        {tab === "Rulings" && controller && <Rulings {...scene} controller={controller} />}
        {tab === "Table" && <TablePanel {...own} shown={shown} />}
      </aside>
      {seated && <OnwardDialog {...own} controller={seated} />}
    </div>
  );
}
