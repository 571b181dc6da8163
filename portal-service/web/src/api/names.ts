/** The ids in a resource's name, by their collections: `apps`, `envs` and so on. */
export function partsOf(name: string): Partial<Record<string, string>> {
  const words = name.split("/");
  return Object.fromEntries(words.flatMap((word, i) => (i % 2 ? [] : [[word, words[i + 1]]])));
}

export function idOf(name: string): string {
  return name.slice(name.lastIndexOf("/") + 1);
}

/** A name up to the id in this collection. */
export function upTo(name: string, collection: string): string {
  const words = name.split("/");
  const at = words.findIndex((word, i) => i % 2 === 0 && word === collection);
  return words.slice(0, at + 2).join("/");
}

export function sameId(a: string | undefined, b: string | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}

// A number alone would not say what it counts.
const NUMBERED = ["requests", "rollouts", "freezes"];
// What the server calls a branch that was given no name.
const GENERATED_ID = /^\d{14}-[0-9a-f]{16}$/;

/** As the command line writes it: `shop/prod/default/db@gray`. */
export function shortName(name: string): string {
  const { apps, envs, clusters, namespaces, branches, releases } = partsOf(name);
  if (!namespaces || !envs)
    return name
      .split("/")
      .filter((word, i) => i % 2 || NUMBERED.includes(word))
      .join("/");
  const isUsual = namespaces === "application";
  const place = [
    apps,
    envs,
    isUsual && clusters === "default" ? "" : clusters,
    isUsual ? "" : namespaces,
  ];
  return (
    place.filter(Boolean).join("/") +
    (branches ? `@${branches.replace(GENERATED_ID, "gray")}` : "") +
    (releases ? ` #${releases}` : "")
  );
}

/** Reads `APP[/ENV[/CLUSTER[/NAMESPACE]]]`. */
export function nameFromShort(text: string): string {
  const collections = ["apps", "envs", "clusters", "namespaces"];
  return text
    .replace(/\/+$/, "")
    .split("/")
    .map((id, i) => `${collections[i] ?? ""}/${id.trim()}`)
    .join("/");
}

/** The console's paths are the API's names. */
export function pathOf(name: string): string {
  const { releases, workloads, keys, instances } = partsOf(name);
  if (releases) return `${pathOf(name.replace(/\/releases\/\d+$/, ""))}/history?to=${releases}`;
  if (workloads) return `${pathOf(upTo(name, "envs"))}/workloads`;
  if (keys) return `${pathOf(upTo(name, "envs"))}/keys`;
  if (instances) return pathOf(upTo(name, "services"));
  return `/${name.split("/").map(encodeURIComponent).join("/")}`;
}
