/** A list of offers in their groups. A large group folds, and a very large one opens as a grid. */

import type { Offer } from "fraylog-client";
import type { ComponentChildren } from "preact";
import { classes } from "../ui/classes";
import { grouped } from "../ui/lists";

/** A group with more offers than this folds into one row. */
const MOST_UNFOLDED = 3;
const MOST_OUT_OF_A_GRID = 6;
const REMARK = /^(.+?) \((.+)\)(.*)$/;

interface Props<T> {
  items: T[];
  offerOf: (item: T) => Pick<Offer, "label" | "group"> | undefined;
  /** `among` are the items that are shown or folded away with it. */
  draw: (item: T, among: T[]) => ComponentChildren;
}

export function OfferGroups<T>({ items, offerOf, draw }: Props<T>) {
  const groups = [...grouped(items, (each) => offerOf(each)?.group ?? "")];
  const drawn = (members: T[]) => members.map((each) => draw(each, members));
  const alone = groups.length === 1;
  return (
    <div class={classes("answers", { grid: alone && Boolean(groups[0]?.[0]) && isMany(items) })}>
      {groups.flatMap(([name, members], index) => {
        if (!name || alone || members.length <= MOST_UNFOLDED + Number(!index))
          return drawn(members);
        // The rule set lists first what is most often wanted, so the start of that group stays open.
        const labels = members.map((each) => offerOf(each)?.label ?? "");
        const open = index || isCatalog(labels) ? 0 : MOST_UNFOLDED;
        const folded = members.slice(open);
        return [
          ...drawn(members.slice(0, open)),
          <details key={name} class={classes({ many: isMany(folded) })} onToggle={reveal}>
            <summary class="button offer">
              <span>{name}</span>{" "}
              <span class="badge">
                {folded.length} {open ? "more" : "ways"}
              </span>
            </summary>
            <div class={classes("answers", { grid: isMany(folded) })}>{drawn(folded)}</div>
          </details>,
        ];
      })}
    </div>
  );
}

const isMany = (items: unknown[]): boolean => items.length > MOST_OUT_OF_A_GRID;

/** Different things to choose among, of which none leads, and not ways of doing one thing. */
function isCatalog(labels: string[]): boolean {
  const openings = new Set(labels.map((label) => label.split(" ")[0]));
  return openings.size > Math.max(MOST_UNFOLDED, labels.length / 2);
}

function reveal({ currentTarget }: { currentTarget: HTMLDetailsElement }): void {
  if (currentTarget.open) currentTarget.scrollIntoView({ block: "nearest" });
}

/** What a label has in parentheses goes last, and in a grid on a line of its own. */
export function OfferLabel({ label }: { label: string }) {
  const [, before, remark, after] = REMARK.exec(label) ?? [];
  if (!remark) return <>{label}</>;
  return (
    <>
      {before}
      {after} <span class="remark">({remark})</span>
    </>
  );
}
