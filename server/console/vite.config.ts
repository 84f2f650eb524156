import license from "rollup-plugin-license";
import { defineConfig } from "vite";

// For `npm run dev`: a running `akin console`, which answers only to its own origin.
const target = process.env.AKIN_CONSOLE ?? "http://127.0.0.1:7414";
const proxy = { target, changeOrigin: true, headers: { origin: target } };

export default defineConfig({
  root: "src",
  base: "./",
  server: { proxy: { "/v1/": proxy, "/console/": proxy } },
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    reportCompressedSize: false,
    modulePreload: false,
    chunkSizeWarningLimit: 1000,
    rollupOptions: {
      // page.cc embeds the files by these names.
      output: { entryFileNames: "console.js", assetFileNames: "console[extname]" },
      plugins: [license({ thirdParty: { output: "dist/licences.txt" } })],
      // The libraries' "use client" means something only to a server that renders React.
      onwarn(warning, warn) {
        if (warning.code !== "MODULE_LEVEL_DIRECTIVE") warn(warning);
      },
    },
  },
});
