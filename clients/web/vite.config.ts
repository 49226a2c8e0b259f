import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

export default defineConfig({
  plugins: [viteSingleFile()],
  logLevel: "warn",
  build: {
    outDir: "../../server/fraylog_server/api/static",
    emptyOutDir: true,
    modulePreload: false,
    license: { fileName: "licenses.txt" },
  },
});
