/** The fight's title and rule set, and its house rules. */

import { create } from "@bufbuild/protobuf";
import { FieldType, FormFieldSchema } from "fraylog-client";
import type { Rule, RuleSet, TableOption } from "fraylog-client";
import { useState } from "preact/hooks";
import { Field, Picker, Switch, TextInput } from "../../ui/controls";
import { Fold } from "../../ui/Fold";
import { counted } from "../../ui/lists";
import { toast } from "../../ui/toasts";
import { folded, keysIn, plain, shown, valueAt } from "../plan/keys";
import { newPlan } from "../plan/plan";
import { setValue, typeValue, type Editing } from "./editing";
import { Fields } from "./forms";

export function Settings({ editing, ruleSets }: { editing: Editing; ruleSets: RuleSet[] }) {
  const { plan, ruleSet, change } = editing;

  function changeRules(index: number) {
    const other = ruleSets[index];
    if (!other || other === ruleSet) return;
    if (plan.figure.length || Object.keys(plan.map).length) {
      toast("Other rules need another map and other figures. Undo brings these back.");
    }
    const hide = other.canHide ? plan.hide : undefined;
    change(() => ({
      ...newPlan(other, plan.title),
      about: plan.about,
      explore: plan.explore,
      hide,
    }));
  }

  return (
    <>
      <Field label="Title">
        <TextInput
          label="Title"
          value={plan.title}
          onInput={(title) => typeValue(editing, ["title"], title)}
        />
      </Field>
      <Field label="What the players are told">
        <TextInput
          label="What the players are told"
          lines={2}
          value={shown(plan.about)}
          onInput={(about) => typeValue(editing, ["about"], about || undefined)}
        />
      </Field>
      <Field label="Rules">
        <Picker
          label="Rules"
          choices={ruleSets.map(({ title }) => title)}
          picked={ruleSets.indexOf(ruleSet)}
          onPick={changeRules}
        />
      </Field>
      <Switch
        on={plan.explore === true}
        onChange={(on) => setValue(editing, ["explore"], on || undefined)}
      >
        Begin by exploring
        <small>
          Figures move freely until a side sees an enemy, and again once the fight is won.
        </small>
      </Switch>
      <h3>Options</h3>
      {ruleSet.options.map((option) => (
        <OptionInput key={option.name} editing={editing} option={option} />
      ))}
      <Numbers editing={editing} />
    </>
  );
}

function OptionInput({ editing, option }: { editing: Editing; option: TableOption }) {
  const { text, name } = option;
  const [path, choices] = [["options", name], option.choices.map(plain)];
  const value = valueAt(editing.plan, path) ?? choices[0];
  const pick = (each: unknown) => setValue(editing, path, each === choices[0] ? undefined : each);
  if (typeof choices[0] === "boolean") {
    return (
      <Switch on={value === true} onChange={pick}>
        {text}
      </Switch>
    );
  }
  return (
    <Field label={text}>
      <Picker
        label={option.label}
        choices={option.choiceLabels}
        picked={choices.indexOf(value)}
        onPick={(index) => pick(choices[index])}
      />
    </Field>
  );
}

const wordsOf = ({ id, title, numbers }: Rule) =>
  folded([id, title, ...numbers.map(({ name, label }) => `${name} ${label}`)].join(" "));

function Numbers({ editing }: { editing: Editing }) {
  const [sought, setSought] = useState("");
  const given = keysIn(editing.plan.numbers);
  const numbered = editing.ruleSet.rules.filter(({ numbers }) => numbers.length);
  const words = folded(sought).split(" ");
  const found = numbered.filter((rule) => words.every((word) => wordsOf(rule).includes(word)));
  const changesIn = ({ numbers }: Rule) =>
    numbers.filter(({ name, standard }) => (given[name] ?? standard) !== standard).length;
  if (!numbered.length) return null;
  return (
    <>
      <h3>Numbers</h3>
      <TextInput label="Find a rule" hint="Find a rule" value={sought} onInput={setSought} />
      {!found.length && <p class="faint">No rule with a number has those words.</p>}
      {found.map((rule) => (
        <Fold
          key={rule.id}
          title={rule.title}
          badge={changesIn(rule) ? counted(changesIn(rule), "change") : undefined}
        >
          <p class="faint small">As standard: {rule.text || rule.reading}</p>
          <Fields
            editing={editing}
            path={["numbers"]}
            fields={rule.numbers.map(({ name: key, label, minimum, maximum }) =>
              create(FormFieldSchema, { key, label, minimum, maximum, type: FieldType.NUMBER }),
            )}
            fallback={Object.fromEntries(rule.numbers.map((each) => [each.name, each.standard]))}
          />
        </Fold>
      ))}
    </>
  );
}
