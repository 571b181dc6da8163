import { createTheme, type CSSVariablesResolver } from "@mantine/core";

export const theme = createTheme({
  primaryColor: "indigo",
  primaryShade: 8,
  defaultRadius: "md",
  respectReducedMotion: true,
  colors: {
    dark: [
      "#dfe2e7",
      "#c9ced6",
      "#a6adb8",
      "#767d88",
      "#454a54",
      "#363a42",
      "#282b32",
      "#1b1d22",
      "#16181c",
      "#101114",
    ],
  },
  // Rounder ones would pass for radio buttons.
  components: { Checkbox: { defaultProps: { radius: "sm" } } },
  fontFamily:
    "Inter, system-ui, -apple-system, 'Segoe UI', 'PingFang SC', 'Microsoft YaHei', sans-serif",
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.4rem" }, h2: { fontSize: "1.05rem" }, h3: { fontSize: "0.95rem" } },
  },
});

// Mantine's own shades of these have too little contrast.
export const colours: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-dimmed": "#59626d",
    "--mantine-color-placeholder": "#6b7480",
    "--mantine-color-error": "#b42318",
    "--mantine-color-red-filled": "#c92a2a",
  },
  dark: {
    "--mantine-color-placeholder": "#9aa2ad",
    "--mantine-color-anchor": "#a5b8ff",
    "--mantine-color-error": "#ffa8a8",
    "--mantine-color-red-filled": "#c92a2a",
  },
});
