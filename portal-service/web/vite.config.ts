import { defineConfig } from "vite";

// `npx vite` serves the console from its source, against the portal of `serin up`.
const portal = process.env.SERIN_PORTAL_URL ?? "http://127.0.0.1:8070";

export default defineConfig({
  base: "/console/",
  build: {
    outDir: "../../build/share/serin/console",
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1200,
    rollupOptions: {
      onwarn(warning, warn) {
        // The libraries mark their modules for server rendering, which is not used.
        if (warning.code !== "MODULE_LEVEL_DIRECTIVE" && warning.code !== "SOURCEMAP_ERROR")
          warn(warning);
      },
    },
  },
  server: { proxy: { "/serin.v1.": portal, "/console/sign-": portal } },
});
