import { timestampDate, type Timestamp } from "@bufbuild/protobuf/wkt";
import { Group, Stack, Title } from "@mantine/core";
import { useDocumentTitle, useForceUpdate } from "@mantine/hooks";
import { Fragment, type ReactNode } from "react";
import { Link, NavLink, useSearchParams } from "react-router-dom";

import { pathOf, shortName } from "../api/names";
import { currentLanguage } from "../i18n";

interface PartProps {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, tags, actions, children }: PartProps & { tags?: ReactNode }) {
  useDocumentTitle(`${title} · Serin`);
  return (
    <Stack className="page">
      <Group justify="space-between" mih={36}>
        <Group gap="xs">
          <Title order={1}>{title}</Title>
          {tags}
        </Group>
        <Group gap="xs">{actions}</Group>
      </Group>
      {children}
    </Stack>
  );
}

export function Section({ title, actions, children }: PartProps) {
  return (
    <Stack component="section" gap="xs">
      <Group justify="space-between">
        <Title order={2}>{title}</Title>
        <Group gap="xs">{actions}</Group>
      </Group>
      {children}
    </Stack>
  );
}

export function Tabs({ label, links }: { label: string; links: [path: string, text: string][] }) {
  return (
    <nav className="tabs" aria-label={label}>
      {links.map(([path, text]) => (
        <NavLink key={path} to={path} end>
          {text}
        </NavLink>
      ))}
    </nav>
  );
}

/** Leaves out those without a value. */
export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }) {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => !!value)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export function ResourceLink({ name, children }: { name: string; children?: ReactNode }) {
  return (
    <Link className="link" to={pathOf(name)}>
      {children ?? shortName(name)}
    </Link>
  );
}

export function timeText(time: Timestamp | undefined): string {
  return time
    ? timestampDate(time).toLocaleString(currentLanguage(), {
        dateStyle: "medium",
        timeStyle: "medium",
        hourCycle: "h23",
      })
    : "";
}

/** State that is kept in the URL, so that a view can be linked to. */
export function useParameter(name: string, usual = ""): [string, (value: string) => void] {
  // The router's copy comes a render late, which would make an input drop what is typed.
  const current = () => new URLSearchParams(window.location.search);
  const [, setParameters] = useSearchParams();
  const render = useForceUpdate();
  const set = (value: string) => {
    const next = current();
    if (value === usual) next.delete(name);
    else next.set(name, value);
    setParameters(next, { replace: true });
    render();
  };
  return [current().get(name) ?? usual, set];
}
