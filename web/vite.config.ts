import { defineConfig } from "vite";

const server = "http://127.0.0.1:8080";

// The app and the playground are built apart, so that the app's first load holds nothing of GraphiQL's.
export default defineConfig(({ mode }) => {
  const isPlayground = mode === "playground";
  const name = isPlayground ? "playground" : "app";
  return {
    build: {
      emptyOutDir: !isPlayground,
      license: { fileName: `licenses-${name}.md` },
      // The app's Content-Security-Policy allows no data URLs.
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 1400,
      rolldownOptions: {
        input: { [name]: isPlayground ? "playground/index.html" : "index.html" },
        // The libraries' "use client" lines mean nothing without server rendering.
        checks: { moduleLevelDirective: false },
        // dist is checked in. With the libraries in a file of their own, an edit rewrites kilobytes.
        // One that only lazy code uses stays with that code.
        // The rest of the first page is one file, which compresses better than a part for each set of lazy screens that shares it.
        output: {
          codeSplitting: {
            groups: [{ name: isPlayground ? "graphiql" : "libraries", test: /node_modules/, tags: ["$initial"] }, { name: "common", tags: ["$initial"] }],
          },
        },
      },
    },
    // `npm run dev` expects `madang serve` at its default address.
    server: { proxy: { "/graphql": { target: server, ws: true }, "/session": { target: server }, "/account": { target: server }, "/uploads": { target: server }, "/media": { target: server } } },
  };
});
