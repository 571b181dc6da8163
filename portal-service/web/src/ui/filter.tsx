import { TextInput } from "@mantine/core";

import { useParameter } from "./page";

/** Its text is the URL's parameter `q`. */
export function Filter({ label }: { label: string }) {
  const [text, setText] = useParameter("q");
  return (
    <TextInput
      type="search"
      w={280}
      aria-label={label}
      placeholder={label}
      value={text}
      onChange={(event) => setText(event.target.value)}
    />
  );
}

export function matches(filter: string, ...texts: string[]): boolean {
  const wanted = filter.trim().toLowerCase();
  return texts.some((text) => text.toLowerCase().includes(wanted));
}
