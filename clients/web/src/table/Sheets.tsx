/** The figures' sheets, with standing orders for those that this seat decides for. */

import { command, type Token, type View } from "fraylog-client";
import { Eye, EyeOff } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { holdsIn } from "../board/CloseUp";
import { sameCell } from "../board/geometry";
import { tokenLabels } from "../board/labels";
import { Emblem, sideLooks } from "../board/sides";
import type { Controller } from "../play/controller";
import { Orders } from "../play/Orders";
import { Button } from "../ui/controls";
import { figuresOf } from "./fight";
import type { Scene } from "./scene";

export function Sheets({
  controller,
  info,
  view,
  shown,
  opened,
}: Scene & { shown: View; opened?: string }) {
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    panel.current?.querySelector("[open]")?.scrollIntoView({ block: "nearest" });
  }, [opened]);
  const own = figuresOf(view, info.seat);
  const tokens = shown.tokens.toSorted(
    (a, b) => Number(own.includes(b.id)) - Number(own.includes(a.id)),
  );
  return (
    <section ref={panel} class="panel sheets" aria-label="Figures">
      {tokens.map((token) => (
        <details key={token.id} open={token.id === opened}>
          <summary>
            <Nameplate view={shown} token={token} />
          </summary>
          <div class="stack">
            <Sheet view={shown} token={token} />
            {controller && shown === view && <HideOrShow controller={controller} token={token} />}
            {controller && shown === view && (controller.isGm.value || own.includes(token.id)) && (
              <>
                <h3>Standing orders</h3>
                <Orders controller={controller} view={view} figure={token.id} />
              </>
            )}
          </div>
        </details>
      ))}
      {shown.items.length > 0 && (
        <p class="faint">On the ground: {shown.items.map(({ item }) => item).join(", ")}.</p>
      )}
    </section>
  );
}

export function Nameplate({ view, token }: { view: View; token: Token }) {
  const posture = token.posture === "standing" ? [] : [token.posture];
  const conditions = new Set(
    token.out && !token.tags.length ? ["out"] : [...posture, ...token.tags],
  );
  if (token.hidden) conditions.add("hidden");
  return (
    <span class="nameplate">
      <Emblem
        look={sideLooks(view)(token.side)}
        label={tokenLabels(view)(token.id)}
        out={token.out}
      />
      <span class="who">
        <strong>{token.name}</strong>
        <span class="faint">{[token.side, ...conditions].join(" · ")}</span>
      </span>
      {token.condition && !token.out && <span class="vigor">{token.condition}</span>}
      {token.fullHealth > 0 && (
        <span class="vigor">
          {token.health}/{token.fullHealth}
          <meter
            max={token.fullHealth}
            low={token.fullHealth / 3}
            optimum={token.fullHealth}
            value={token.health}
            aria-label="Health"
          />
        </span>
      )}
    </span>
  );
}

export function Sheet({ view, token }: { view: View; token: Token }) {
  const links = view.links.filter(({ by, on }) => by === token.id || on === token.id);
  const underfoot = view.items.filter(({ at }) => token.cells.some((cell) => sameCell(cell, at)));
  const stats = [
    ...token.stats,
    ...holdsIn(view, links).map((value) => ({ label: "Hold", value })),
    ...underfoot.map(({ item }) => ({ label: "Underfoot", value: item })),
    ...(token.condition ? [{ label: "The rest", value: "not known to your side" }] : []),
  ];
  return (
    <dl class="stats">
      {stats.map(({ label, value }, index) => (
        <div key={index}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** For the GM, at a table that can hide something. */
export function HideOrShow({ controller, token }: { controller: Controller; token: Token }) {
  const kind = token.hidden ? "show" : "hide";
  if (!controller.live.fight.info.value?.hide.length || !controller.mayRule(kind)) return null;
  const label = `${token.hidden ? "Show" : "Hide"} ${token.name}`;
  return (
    <Button
      icon={token.hidden ? Eye : EyeOff}
      onClick={() => controller.open({ label, command: command(kind, { figure: token.id }) })}
    >
      {label}
    </Button>
  );
}
