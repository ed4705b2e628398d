import { defineConfig } from "vite";

export default defineConfig({
  build: {
    license: { fileName: "licenses.md" },
    chunkSizeWarningLimit: 1400,
    rolldownOptions: {
      input: { playground: "playground/index.html" },
      // The libraries' "use client" lines mean nothing without server rendering.
      checks: { moduleLevelDirective: false },
      // dist is checked in. With the libraries in a file of their own, an edit rewrites kilobytes.
      output: { codeSplitting: { groups: [{ name: "graphiql", test: /node_modules/ }] } },
    },
  },
  // `npm run dev` expects `madang serve` at its default address.
  server: { proxy: { "/graphql": { target: "http://127.0.0.1:8080", ws: true } } },
});
