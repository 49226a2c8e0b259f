/** Who plays which side, and then the links that seat them. */

import { Role, type Host, type OpenedTable, type ScenarioSource } from "fraylog-client";
import { ArrowLeft, Crown, DoorOpen } from "lucide-preact";
import { useState } from "preact/hooks";
import { enter } from "../address";
import { Board } from "../board/Board";
import { Emblem, sideLooks } from "../board/sides";
import { nameIn } from "../table/fight";
import { Lobby } from "../ui/Brand";
import { Button, Field, Picker, Problem, Stepper, Switch } from "../ui/controls";
import { Invites, seatTitle } from "../ui/Links";
import { listed } from "../ui/lists";
import { useLoad } from "../ui/useLoad";

const TIME_LIMITS = [
  { label: "None", seconds: 0 },
  { label: "30 s", seconds: 30 },
  { label: "1 min", seconds: 60 },
  { label: "5 min", seconds: 300 },
];

interface SeatingProps {
  host: Host;
  source: ScenarioSource;
  onOpened: (table: OpenedTable, bots: string[]) => void;
  onBack: () => void;
}

export function Seating({ host, source, onOpened, onBack }: SeatingProps) {
  const { value: scenario, error } = useLoad(() => host.checkScenario(source), [source]);
  const [botSeats, setBotSeats] = useState<string[]>([]);
  const [limit, setLimit] = useState(0);
  const [seed, setSeed] = useState<number>();
  const { map, view, title } = scenario ?? {};

  const who = (seat: string, choices: string[]) => (
    <Picker
      label={seat}
      choices={choices}
      picked={Number(botSeats.includes(seat))}
      onPick={(bot) =>
        setBotSeats([...botSeats.filter((each) => each !== seat), ...(bot ? [seat] : [])])
      }
    />
  );

  async function open() {
    const timeLimitSeconds = TIME_LIMITS[limit]?.seconds;
    onOpened(await host.openTable(source, { botSeats, seed, timeLimitSeconds }), botSeats);
  }

  return (
    <Lobby>
      <Problem error={error} />
      {map && view && (
        <div class="card seating">
          <Board map={map} view={view} label="The map" still />
          <div class="stack">
            <h2>{title}</h2>
            {view.seats
              .filter(({ role }) => role === Role.PLAYER)
              .map(({ name, figures }) => (
                <div key={name} class="seat-choice" role="group" aria-label={`Seat ${name}`}>
                  <Emblem look={sideLooks(view)(name)} />
                  <p>
                    <strong>{seatTitle(name)}</strong>
                    <span class="faint small">{listed(figures.map((id) => nameIn(view, id)))}</span>
                  </p>
                  {who(name, ["A person", "The bot"])}
                </div>
              ))}
            <div class="seat-choice" role="group" aria-label="Seat gm">
              <Crown aria-hidden="true" />
              <p>
                <strong>GM</strong>
                <span class="faint small">Has the last word</span>
              </p>
              {who("gm", ["A person", "Nobody"])}
            </div>
            <Field label="Time allowed for a decision">
              <Picker
                label="Time limit"
                choices={TIME_LIMITS.map(({ label }) => label)}
                picked={limit}
                onPick={setLimit}
              />
            </Field>
            <Switch on={seed !== undefined} onChange={(on) => setSeed(on ? 1 : undefined)}>
              Practice table: the same seed gives the same dice
            </Switch>
            {seed !== undefined && (
              <Stepper label="Seed" value={seed} least={0} onChange={setSeed} />
            )}
            <footer>
              <Button icon={ArrowLeft} onClick={onBack}>
                Back
              </Button>
              <Button kind="primary" icon={DoorOpen} onClick={open}>
                Open the table
              </Button>
            </footer>
          </div>
        </div>
      )}
    </Lobby>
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
