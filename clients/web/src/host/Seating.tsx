/** Who plays which side, and then the links that seat them. */

import {
  Role,
  type Host,
  type Map as GroundMap,
  type OpenedTable,
  type RuleSet,
} from "fraylog-client";
import { ArrowLeft, DoorOpen, Eye, EyeOff, PencilRuler } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { enter } from "../address";
import { Board } from "../board/Board";
import { Lobby } from "../ui/Brand";
import { Button, Problem, Switch } from "../ui/controls";
import { Stepper } from "../ui/Stepper";
import { Invites, seatTitle } from "../ui/Links";
import { counted, listed } from "../ui/lists";
import { useLoad } from "../ui/useLoad";
import { DropZone } from "./fileInputs";
import { FileWorkSign, useFileWork } from "./fileWork";
import { MissingImages, supplyImages } from "./MissingImages";
import { chooseSeats, type FightDraft, type SeatChoices } from "./plan/drafts";
import { countSecretDoors, hiddenFigures, hides, hidesMoreThanSecrets } from "./plan/hiding";
import { imagesToSend, missingImages } from "./plan/images";
import type { Plan } from "./plan/plan";
import { scenarioFile } from "./plan/saving";
import { SeatList } from "./SeatList";
import { TimeLimit } from "./TimeLimit";
import { useImageUrls } from "./useImageUrls";

interface SeatingProps {
  host: Host;
  draft: FightDraft;
  ruleSet: RuleSet;
  onOpened: (table: OpenedTable, bots: string[]) => void;
  onEdit?: () => void;
  onBack: () => void;
}

export function Seating({ host, draft, ruleSet, onOpened, onEdit, onBack }: SeatingProps) {
  const file = useMemo(() => scenarioFile(draft.plan, ruleSet), [draft.plan]);
  const { value: scenario, error, current } = useLoad(() => host.checkScenario({ file }), [file]);
  const { map, view, title } = scenario ?? {};
  const { seed, timeLimitSeconds } = draft.seats;
  // A seat may have been renamed since it was given to the bot.
  const botSeats = draft.seats.botSeats.filter((bot) => view?.seats.some((s) => s.name === bot));
  const choose = (choices: Partial<SeatChoices>) => chooseSeats(draft, choices);
  const imageUrl = useImageUrls(draft.plan);
  const work = useFileWork();
  const supply = (files: File[]) => work.run("Reading", () => supplyImages(host, draft.id, files));
  const isReady = current && !missingImages(draft.plan).length;

  async function open() {
    const source = { file, images: await imagesToSend(draft.plan) };
    onOpened(await host.openTable(source, { botSeats, seed, timeLimitSeconds }), botSeats);
  }

  return (
    <Lobby>
      <DropZone hint="Drop the scenario's images" onFiles={supply} />
      <Problem error={error} />
      {error !== undefined && (
        <Button icon={ArrowLeft} onClick={onBack}>
          Back
        </Button>
      )}
      {map && view && (
        <div class="card seating">
          <Board {...{ map, view, imageUrl }} label="The map" still />
          <div class="stack">
            <h2>{title}</h2>
            <MissingImages draft={draft} onFiles={supply} />
            <FileWorkSign work={work} />
            <SeatList {...{ draft, view, botSeats }} />
            {ruleSet.canHide && <WhatIsHidden plan={draft.plan} map={map} />}
            <TimeLimit
              seconds={timeLimitSeconds}
              onChange={(seconds) => choose({ timeLimitSeconds: seconds })}
            />
            <Switch on={seed !== undefined} onChange={(on) => choose({ seed: on ? 1 : undefined })}>
              Practice table: the same seed gives the same dice
            </Switch>
            {seed !== undefined && (
              <Stepper label="Seed" value={seed} least={0} onChange={(seed) => choose({ seed })} />
            )}
            <footer>
              <Button icon={ArrowLeft} onClick={onBack}>
                Back
              </Button>
              {onEdit && (
                <Button icon={PencilRuler} onClick={onEdit}>
                  Edit
                </Button>
              )}
              <Button kind="primary" icon={DoorOpen} disabled={!isReady} onClick={open}>
                Open the table
              </Button>
            </footer>
          </div>
        </div>
      )}
    </Lobby>
  );
}

function WhatIsHidden({ plan, map }: { plan: Plan; map: GroundMap }) {
  const [figures, doors] = [hiddenFigures(plan), countSecretDoors(map)];
  const kept = [
    hides(plan, "figures") && "enemies out of sight",
    hides(plan, "map") && "the unexplored map",
    hides(plan, "sheets") && "enemies' sheets",
    figures.length > 0 && `${listed(figures.map(({ name }) => name))}, in hiding`,
    doors > 0 && counted(doors, "secret door"),
    (hides(plan, "secrets") || hidesMoreThanSecrets(plan, map)) &&
      "the GM's secret rolls and notes",
  ].filter(Boolean);
  return (
    <p class="what-is-hidden small">
      {kept.length ? <EyeOff aria-hidden="true" /> : <Eye aria-hidden="true" />}
      {kept.length ? (
        <span>
          <strong>Hidden from players:</strong> {kept.join("; ")}. The GM sees everything, and
          players on one side see the same.
        </span>
      ) : (
        <span>Nothing is hidden: every seat sees the whole fight.</span>
      )}
    </p>
  );
}

export function Opened({
  table,
  bots,
  onBack,
}: {
  table: OpenedTable;
  bots: string[];
  onBack: () => void;
}) {
  const invites = table.invites.filter(({ seat }) => !bots.includes(seat));
  const own = [Role.GM, Role.PLAYER, Role.SPECTATOR].flatMap((role) =>
    invites.filter((each) => each.role === role),
  )[0];
  return (
    <Lobby narrow>
      <section class="card stack">
        <h2>The table is open</h2>
        <p>Send each person their own link. The GM can make new ones at the table.</p>
        <Invites invites={invites} />
        <footer>
          <Button onClick={onBack}>Done</Button>
          {own && (
            <Button kind="primary" icon={DoorOpen} onClick={() => enter(own.link)}>
              Sit down as {seatTitle(own.seat)}
            </Button>
          )}
        </footer>
      </section>
    </Lobby>
  );
}
