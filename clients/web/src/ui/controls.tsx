/** The small controls that every screen uses. */

import { TriangleAlert, X, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { classes } from "./classes";
import { grouped } from "./lists";
import { messageOf, toast } from "./toasts";

interface ButtonProps {
  /** While a promise that it returns is open the button is off, and a failure is shown. */
  onClick: () => unknown;
  /** Called when the pointer or the keyboard reaches it. */
  onApproach?: () => void;
  /** Called when it leaves again. */
  onLeave?: () => void;
  icon?: LucideIcon;
  kind?: string;
  label?: string;
  disabled?: boolean;
  pressed?: boolean;
  children?: ComponentChildren;
}

export function Button({
  onClick,
  onApproach,
  onLeave,
  icon: Icon,
  kind = "",
  label,
  disabled,
  pressed,
  children,
}: ButtonProps) {
  const [working, setWorking] = useState(false);
  function click() {
    const work = onClick();
    if (!(work instanceof Promise)) return;
    setWorking(true);
    work.catch((error: unknown) => toast(messageOf(error))).finally(() => setWorking(false));
  }
  return (
    <button
      type="button"
      class={classes("button", kind)}
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      disabled={disabled || working}
      onClick={click}
      onPointerEnter={onApproach}
      onFocus={onApproach}
      onPointerLeave={onLeave}
      onBlur={onLeave}
    >
      {Icon && <Icon aria-hidden="true" />}
      {children}
    </button>
  );
}

export function IconButton(props: ButtonProps & { icon: LucideIcon; label: string }) {
  return <Button kind="icon" {...props} />;
}

interface FieldProps {
  label: string;
  kind?: string;
  children: ComponentChildren;
}

export function Field({ label, kind = "", children }: FieldProps) {
  return (
    <div class={classes("field", kind)} role="group" aria-label={label}>
      <span class="label">{label}</span>
      {children}
    </div>
  );
}

interface PickerProps {
  label: string;
  choices: string[];
  /** The heading that each choice stands under in a menu, if any. */
  groups?: string[];
  /** The index of the one picked, or -1. */
  picked: number;
  onPick: (index: number) => unknown;
  /** Called with the chip that the pointer or the keyboard is on, and with -1 when it leaves. */
  onPoint?: (index: number) => void;
}

const MOST_CHIPS = 10;

/** One of several: a row of chips, or a menu when there are many. */
export function Picker(props: PickerProps) {
  const { choices, picked, onPick, onPoint } = props;
  if (choices.length > MOST_CHIPS) return <Menu {...props} />;
  return (
    <div class="row">
      {choices.map((choice, index) => (
        <Button
          key={index}
          kind="chip"
          pressed={index === picked}
          onClick={() => onPick(index)}
          onApproach={() => onPoint?.(index)}
          onLeave={() => onPoint?.(-1)}
        >
          {choice}
        </Button>
      ))}
    </div>
  );
}

export function Menu({
  label,
  choices,
  groups = [],
  picked,
  onPick,
  hint = "Choose…",
}: PickerProps & { hint?: string }) {
  const option = (index: number) => (
    <option key={index} value={index}>
      {choices[index]}
    </option>
  );
  return (
    <select
      aria-label={label}
      value={picked}
      onChange={(event) => void onPick(Number(event.currentTarget.value))}
    >
      <option value={-1} disabled hidden>
        {hint}
      </option>
      {[...grouped([...choices.keys()], (index) => groups[index] ?? "")].map(([group, indexes]) =>
        group ? (
          <optgroup key={group} label={group}>
            {indexes.map(option)}
          </optgroup>
        ) : (
          indexes.map(option)
        ),
      )}
    </select>
  );
}

interface TextProps {
  label: string;
  value: string;
  hint?: string;
  /** With more than one, it takes line ends. */
  lines?: number;
  /** A phone shows its keypad. */
  digitsOnly?: boolean;
  focused?: boolean;
  onInput: (text: string) => void;
}

export function TextInput({ label, value, hint, lines = 1, onInput, ...more }: TextProps) {
  const common = {
    "aria-label": label,
    placeholder: hint,
    value,
    autofocus: more.focused,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  };
  if (lines > 1) return <textarea rows={lines} {...common} />;
  return (
    <input
      type="text"
      inputMode={more.digitsOnly ? "numeric" : undefined}
      onFocus={(event) => event.currentTarget.select()}
      {...common}
    />
  );
}

interface SwitchProps {
  on: boolean;
  onChange: (on: boolean) => unknown;
  children: ComponentChildren;
}

export function Switch({ on, onChange, children }: SwitchProps) {
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={on}
        onChange={(event) => void onChange(event.currentTarget.checked)}
      />
      <span>{children}</span>
    </label>
  );
}

export function Notice({
  kind = "warning",
  children,
}: {
  kind?: "warning" | "error";
  children: ComponentChildren;
}) {
  return (
    <div class={`notice ${kind}`} role={kind === "error" ? "alert" : "note"}>
      <TriangleAlert aria-hidden="true" />
      <div>{children}</div>
    </div>
  );
}

export function Problem({ error }: { error: unknown }) {
  return error === undefined ? null : <Notice kind="error">{messageOf(error)}</Notice>;
}

interface DialogProps {
  title: string;
  kind?: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, kind, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={kind} aria-label={title} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" onClick={() => dialog.current?.close()} />
      </header>
      <div class="stack">{children}</div>
    </dialog>
  );
}
