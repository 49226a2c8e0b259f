/** The scenario that the GM has in mind for the next chapter. Only the server judges it. */

import type { RuleSet, Sample, ScenarioSource, Token } from "fraylog-client";
import { stringify } from "smol-toml";
import { bytesOf, bytesWithin } from "../host/plan/bytes";
import { sortFiles } from "../host/plan/files";
import { imageFiles, imageNames, namedAsMissing, withoutImages } from "../host/plan/images";
import { folded } from "../host/plan/keys";
import { titleOf, type Plan } from "../host/plan/plan";
import { isJson, keysOfText, planOf } from "../host/plan/reading";
import { scenarioFile } from "../host/plan/saving";
import { grouped, listed } from "../ui/lists";

const LARGEST_SCENARIO_MIB = 1;

export interface NextScenario {
  title: string;
  source: ScenarioSource;
  /** Its keys, if the page can read them. */
  plan?: Plan;
  /** Each under the name that the scenario has for it. */
  images: File[];
}

export function fromSample(sample: Sample, ruleSet: RuleSet): NextScenario {
  const plan = planOf(keysOfText(sample.text) ?? {}, [ruleSet]);
  return { title: sample.title, source: { sample: sample.name }, plan, images: [] };
}

export async function fromDraft(plan: Plan, ruleSet: RuleSet): Promise<NextScenario> {
  const images = (await imageFiles(plan)).map(({ name, file }) => new File([file], name));
  return { title: titleOf(plan), source: { file: scenarioFile(plan, ruleSet) }, plan, images };
}

/** A scenario with its images, or else more images for the one that is already `chosen`. */
export async function fromFiles(
  files: File[],
  ruleSet: RuleSet,
  chosen?: NextScenario,
): Promise<NextScenario> {
  const { main, images } = await sortFiles(files);
  const next = main ? await fromFile(main, ruleSet) : chosen;
  if (!next) throw new Error("Choose the scenario's file along with its images.");
  const wanted = next.plan ? namedAsMissing(images, lacking(next)) : images;
  if (!main && !wanted.length) {
    const names = listed(images.map(({ name }) => name));
    throw new Error(`${names}: the scenario lacks no image of that name.`);
  }
  return { ...next, images: [...next.images, ...wanted] };
}

async function fromFile(file: File, ruleSet: RuleSet): Promise<NextScenario> {
  const bytes = await bytesWithin(file, LARGEST_SCENARIO_MIB, "scenario");
  const text = new TextDecoder().decode(bytes);
  const keys = keysOfText(text);
  const plan = keys && planOf(keys, [ruleSet]);
  const source = { file: keys && isJson(text) ? stringify(keys) : bytes, fileName: file.name };
  return { title: plan?.title.trim() || file.name, source, plan, images: [] };
}

/** The images that it names, and that are not at hand. */
export function lacking({ plan, images, source }: NextScenario): string[] {
  if (!plan || "sample" in source) return [];
  return imageNames(plan).filter((name) => images.every((file) => file.name !== name));
}

export function goingWithout(next: NextScenario, ruleSet: RuleSet): NextScenario {
  if (!next.plan) return next;
  const plan = withoutImages(next.plan, lacking(next));
  return { ...next, plan, source: { file: scenarioFile(plan, ruleSet) } };
}

/** The side that the party had best stand in for: a sample's heroes, or one whose cells it needs. */
export function sideToReplace({ plan, source }: NextScenario, kept: Token[]): string | undefined {
  const sides = grouped(plan?.figure ?? [], ({ side }) => side);
  if (!plan || sides.size < 2 || !kept.length) return undefined;
  const matching = (key: "id" | "side") =>
    plan.figure.find((figure) => kept.some((each) => folded(each[key]) === folded(figure[key])));
  const friend = matching("id") ?? matching("side");
  if (!("sample" in source) && (friend ?? plan.map.start)) return undefined;
  // A lone figure is more likely the monster.
  const band = [...sides.values()].find((figures) => figures.length > 1);
  return (friend ?? band?.[0] ?? plan.figure[0])?.side;
}

export async function sourceToSend({ source, images }: NextScenario): Promise<ScenarioSource> {
  if ("sample" in source) return source;
  const read = images.map(async (file) => ({ name: file.name, data: await bytesOf(file) }));
  return { ...source, images: await Promise.all(read) };
}
