import type { Token } from "fraylog-client";
import { Switch } from "../ui/controls";
import { capitalized, grouped } from "../ui/lists";

interface FigureTicksProps {
  tokens: Token[];
  ticked: string[];
  onChange: (ids: string[]) => void;
}

/** A box for each figure, side by side. */
export function FigureTicks({ tokens, ticked, onChange }: FigureTicksProps) {
  const tick = (id: string, on: boolean) =>
    onChange(
      tokens.map((each) => each.id).filter((each) => (each === id ? on : ticked.includes(each))),
    );
  return (
    <>
      {[...grouped(tokens, ({ side }) => side)].map(([side, own]) => (
        <div key={side} class="figure-ticks">
          <span class="faint">{capitalized(side)}</span>
          <div>
            {own.map(({ id, name, health, fullHealth }) => (
              <Switch key={id} on={ticked.includes(id)} onChange={(on) => tick(id, on)}>
                {name}{" "}
                {fullHealth > 0 && (
                  <span class="faint small">
                    {health}/{fullHealth}
                  </span>
                )}
              </Switch>
            ))}
          </div>
        </div>
      ))}
    </>
  );
}
