/** The host's page: pick or build a scenario, seat people, and find earlier tables. */

import {
  Host,
  Role,
  type OpenedTable,
  type RuleSet,
  type Sample,
  type ScenarioSource,
} from "fraylog-client";
import { Bot, PencilRuler, Upload, Users } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { enter, here } from "../address";
import { Board } from "../board/Board";
import { rememberHostKey } from "../memory";
import { Lobby } from "../ui/Brand";
import { Button, Notice, Problem } from "../ui/controls";
import { useLoad } from "../ui/useLoad";
import { Builder } from "./Builder";
import { newPlan, type Plan } from "./plan";
import { Opened, Seating } from "./Seating";
import { Tables } from "./Tables";

const LARGEST_FILE_BYTES = 64 * 2 ** 20;

export function HostScreen({ hostKey }: { hostKey: string }) {
  const host = useMemo(() => new Host(here(), hostKey), [hostKey]);
  const { value: ruleSets, error } = useLoad(async () => {
    const [ruleSets] = await Promise.all([host.ruleSets(), host.tables()]);
    rememberHostKey(hostKey);
    return ruleSets;
  }, [host]);
  const { value: broken } = useLoad(() => host.brokenRuleSets(), [host]);
  const [plan, setPlan] = useState<Plan>();
  const [building, setBuilding] = useState(false);
  const [source, setSource] = useState<ScenarioSource>();
  const [opened, setOpened] = useState<{ table: OpenedTable; bots: string[] }>();
  useEffect(() => scrollTo(0, 0), [building, source, opened]);

  function startOver() {
    setOpened(undefined);
    setSource(undefined);
    setBuilding(false);
  }

  if (!ruleSets) {
    return (
      <Lobby narrow>
        <Problem error={error} />
        <p class="faint">
          {error ? "Open the host link that the server printed when it started." : "Loading…"}
        </p>
      </Lobby>
    );
  }
  if (opened) return <Opened {...opened} onBack={startOver} />;
  if (source) {
    return (
      <Seating
        host={host}
        source={source}
        onOpened={(table, bots) => setOpened({ table, bots })}
        onBack={() => setSource(undefined)}
      />
    );
  }
  if (building && plan) {
    return (
      <Builder
        {...{ host, ruleSets, plan }}
        onChange={setPlan}
        onDone={setSource}
        onBack={startOver}
      />
    );
  }

  function build() {
    if (!plan && ruleSets?.[0]) setPlan(newPlan(ruleSets[0]));
    setBuilding(true);
  }

  return (
    <Lobby>
      <section class="stack">
        <header>
          <h2>Start a fight</h2>
          <div class="row">
            <Button icon={PencilRuler} onClick={build}>
              Build your own
            </Button>
            <OpenFile
              host={host}
              onScenario={setSource}
              onImported={(table) => setOpened({ table, bots: [] })}
            />
          </div>
        </header>
        {broken?.map((fault) => (
          <Notice key={fault}>{fault}</Notice>
        ))}
      </section>
      {ruleSets.map((ruleSet) => (
        <Samples key={ruleSet.name} host={host} ruleSet={ruleSet} onPick={setSource} />
      ))}
      <Tables host={host} ruleSets={ruleSets} />
    </Lobby>
  );
}

interface OpenFileProps {
  host: Host;
  onScenario: (source: ScenarioSource) => void;
  onImported: (table: OpenedTable) => void;
}

function OpenFile({ host, onScenario, onImported }: OpenFileProps) {
  const input = useRef<HTMLInputElement>(null);
  const [file, setFile] = useState<File>();
  const { error } = useLoad(async () => {
    if (!file) return;
    if (file.size > LARGEST_FILE_BYTES)
      throw new Error(`${file.name} is over the limit of 64 MiB.`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (file.name.toLowerCase().endsWith(".fray")) onImported(await host.importTable(bytes));
    else {
      const source = { file: bytes, fileName: file.name };
      await host.checkScenario(source);
      onScenario(source);
    }
  }, [file]);
  return (
    <>
      <Button icon={Upload} onClick={() => input.current?.click()}>
        Open a file
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        accept=".toml,.fray"
        onChange={({ currentTarget }) => {
          setFile(currentTarget.files?.[0]);
          // So that the same file can be picked again once it is mended.
          currentTarget.value = "";
        }}
      />
      <Problem error={error} />
    </>
  );
}

interface SamplesProps {
  host: Host;
  onPick: (source: ScenarioSource) => void;
}

function Samples({ ruleSet, ...props }: SamplesProps & { ruleSet: RuleSet }) {
  return (
    <section class="stack">
      <h3>{ruleSet.title}</h3>
      <div class="samples">
        {ruleSet.samples.map((sample) => (
          <SampleCard key={sample.name} sample={sample} {...props} />
        ))}
      </div>
      <p class="faint small">{ruleSet.credit}</p>
    </section>
  );
}

function SampleCard({ host, sample, onPick }: SamplesProps & { sample: Sample }) {
  const source = { sample: sample.name };
  const { map, view } = useLoad(() => host.checkScenario(source), [sample]).value ?? {};

  async function playTheBot() {
    const [own, ...others] =
      view?.seats.filter(({ role }) => role === Role.PLAYER).map(({ name }) => name) ?? [];
    const { invites } = await host.openTable(source, { botSeats: ["gm", ...others] });
    enter(invites.find(({ seat }) => seat === own)?.link ?? "");
  }

  return (
    <article class="card sample" aria-label={sample.title}>
      {map && view ? (
        <Board map={map} view={view} label={`The map of ${sample.title}`} still />
      ) : (
        <div class="board" />
      )}
      <h4>{sample.title}</h4>
      <p>{sample.about}</p>
      <footer>
        <Button kind="primary" icon={Bot} disabled={!view} onClick={playTheBot}>
          Play the bot
        </Button>
        <Button icon={Users} onClick={() => onPick(source)}>
          With friends
        </Button>
      </footer>
    </article>
  );
}
