import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

export default defineConfig({
  // The build then works in any folder of any host.
  base: "./",
  resolve: { alias: { gridturn: fileURLToPath(new URL("../dist/index.js", import.meta.url)) } },
  worker: { format: "es" },
  build: { target: "es2023", modulePreload: false },
});
