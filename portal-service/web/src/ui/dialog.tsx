import { Stack } from "@mantine/core";
import { modals, ModalsProvider } from "@mantine/modals";
import { useEffect, type ReactNode } from "react";
import { useLocation } from "react-router-dom";

import { isProduction, useEnvironment } from "../api/environments";
import { partsOf } from "../api/names";
import { t } from "../i18n";
import { Notice } from "./tag";

const ID = "dialog";

/** A dialog closes with its page, lest it change one environment over the page of another. */
export function Dialogs({ children }: { children: ReactNode }) {
  const { pathname } = useLocation();
  useEffect(() => modals.closeAll(), [pathname]);
  return (
    <ModalsProvider
      modalProps={{
        closeOnClickOutside: false,
        closeButtonProps: { "aria-label": t("Close") },
        styles: { title: { fontWeight: 600 } },
      }}
    >
      {children}
    </ModalsProvider>
  );
}

function Content({ env, children }: { env?: string; children: ReactNode }) {
  const isCritical = isProduction(useEnvironment(env));
  const keepTyping = () => modals.updateModal({ modalId: ID, closeOnEscape: false });
  return (
    <Stack onInput={keepTyping}>
      {env && isCritical && <Notice tone="pending">{t("Production: {env}", { env })}</Notice>}
      {children}
    </Stack>
  );
}

/** Escape closes it only until something has been typed in it. `on` is what it changes. */
export function openDialog(title: string, on: string, content: ReactNode, wide?: boolean): void {
  modals.open({
    modalId: ID,
    title,
    size: wide ? "xl" : "lg",
    children: <Content env={partsOf(on).envs}>{content}</Content>,
  });
}
