/** Where the next chapter comes from: a file, a fight prepared in this browser, or a sample. */

import type { RuleSet } from "fraylog-client";
import { ImagePlus, Upload } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { FileButton, IMAGE_TYPES } from "../host/fileInputs";
import { drafts, editedDrafts } from "../host/plan/drafts";
import { shown } from "../host/plan/keys";
import { titleOf } from "../host/plan/plan";
import { Button, Field, Notice } from "../ui/controls";
import { counted } from "../ui/lists";
import { fromDraft, fromSample, goingWithout, type NextScenario } from "./nextScenario";

interface ChoiceProps {
  ruleSet: RuleSet;
  onChoose: (next?: NextScenario) => void;
  onFiles: (files: File[]) => void;
}

export function ScenarioList({ ruleSet, onChoose, onFiles }: ChoiceProps) {
  useLayoutEffect(() => drafts.load(), []);
  const prepared = editedDrafts().filter(({ plan }) => plan.rules === ruleSet.name);
  return (
    <>
      <FileButton icon={Upload} multiple onFiles={onFiles}>
        Open a file, with its images
      </FileButton>
      {prepared.length > 0 && (
        <Field label="Prepared in this browser" kind="scenario-list">
          {prepared.map(({ id, plan }) => (
            <Button key={id} kind="offer" onClick={() => fromDraft(plan, ruleSet).then(onChoose)}>
              <span>{titleOf(plan)}</span>
              <span class="badge">{counted(plan.figure.length, "figure")}</span>
            </Button>
          ))}
        </Field>
      )}
      <Field label="Samples" kind="scenario-list">
        {ruleSet.samples.map((sample) => (
          <Button
            key={sample.name}
            kind="offer"
            onClick={() => onChoose(fromSample(sample, ruleSet))}
          >
            <span>
              {sample.title}
              <small>{sample.about}</small>
            </span>
          </Button>
        ))}
      </Field>
    </>
  );
}

export function ChosenScenario(props: ChoiceProps & { next: NextScenario; missing: string[] }) {
  const { next, missing, ruleSet, onChoose, onFiles } = props;
  return (
    <>
      <header class="chosen-scenario">
        <div>
          <h3>{next.title}</h3>
          <p class="faint small">{shown(next.plan?.about)}</p>
        </div>
        <Button kind="chip" onClick={() => onChoose()}>
          Choose another
        </Button>
      </header>
      {missing.length > 0 && (
        <Notice>
          <p>
            <strong>Missing images:</strong> {missing.join(", ")}
          </p>
          <div class="row">
            <FileButton
              kind="chip"
              icon={ImagePlus}
              accept={IMAGE_TYPES}
              multiple
              onFiles={onFiles}
            >
              Find the images
            </FileButton>
            <Button kind="chip" onClick={() => onChoose(goingWithout(next, ruleSet))}>
              Go without
            </Button>
          </div>
        </Notice>
      )}
    </>
  );
}
