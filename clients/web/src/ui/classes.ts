/** A `class` attribute from names, and from records of names that apply or not. */
export function classes(...parts: (string | Record<string, unknown>)[]): string {
  return parts
    .flatMap((part) =>
      typeof part === "string" ? [part] : Object.keys(part).filter((name) => part[name]),
    )
    .filter(Boolean)
    .join(" ");
}
