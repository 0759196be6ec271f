import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses, so that any folder of any host can serve it.
  base: "./",
  build: { chunkSizeWarningLimit: 600 },
  worker: { format: "es" },
  preview: { host: "127.0.0.1" },
});
