import "@mantine/core/styles.css";
import "@mantine/notifications/styles.css";
import "./styles.css";

import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter } from "react-router-dom";

import { queryClient } from "./api/queries";
import { useLanguage } from "./i18n";
import { Pages } from "./routes";
import { Session } from "./shell/session";
import { colours, theme } from "./theme";

function Console() {
  const language = useLanguage();
  return (
    <MantineProvider
      key={language}
      theme={theme}
      cssVariablesResolver={colours}
      defaultColorScheme="auto"
    >
      <QueryClientProvider client={queryClient}>
        <BrowserRouter
          basename="/console"
          future={{ v7_relativeSplatPath: true, v7_startTransition: true }}
        >
          <Session>
            <Pages />
          </Session>
        </BrowserRouter>
        <Notifications limit={3} />
      </QueryClientProvider>
    </MantineProvider>
  );
}

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <Console />
    </StrictMode>,
  );
}
