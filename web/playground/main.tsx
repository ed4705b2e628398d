// GraphiQL is held at version 4: later ones bring the Monaco editor and its workers, megabytes more.
import type { Storage } from "@graphiql/toolkit";
import { GraphiQL } from "graphiql";
import "graphiql/style.css";
import { createRoot } from "react-dom/client";
import { fetcher } from "./fetcher";
import { inventAccount } from "./memory";
import { Remembered } from "./Remembered";
import "./style.css";

// Vite lists the files in order of name, which is an order that they can be run in.
const examples = import.meta.glob<string>("./examples/*.graphql", { query: "?raw", import: "default", eager: true });
const tabs = Object.values(examples).map((query) => ({ query }));

inventAccount();
let storage: Storage | undefined;
try {
  renewKeptExamples();
} catch (error) {
  // GraphiQL copes with a storage that is full or holds nonsense, but not with one that is refused.
  if (error instanceof DOMException && error.name === "SecurityError") {
    const ignore = () => undefined;
    storage = { getItem: () => null, setItem: ignore, removeItem: ignore, clear: ignore, length: 0 };
  }
}

/** GraphiQL keeps its tabs, and those of the first release sign everyone up with one password. */
function renewKeptExamples() {
  const renew = (query: string) => {
    const name = query.includes('password: "open the gate"') && /mutation Sign(Up|In)/.exec(query)?.[0];
    return (name ? tabs.find((tab) => tab.query.includes(name))?.query : undefined) ?? query;
  };
  const [query, state] = [localStorage.getItem("graphiql:query"), localStorage.getItem("graphiql:tabState")];
  if (query) localStorage.setItem("graphiql:query", renew(query));
  if (state) localStorage.setItem("graphiql:tabState", JSON.stringify(JSON.parse(state), (key, value: unknown) => (key === "query" && typeof value === "string" ? renew(value) : value)));
}

const root = document.getElementById("root");
if (!root) throw new Error("the page has no #root");

createRoot(root).render(
  <GraphiQL fetcher={fetcher} defaultTabs={tabs} storage={storage}>
    <GraphiQL.Logo>Madang</GraphiQL.Logo>
    <GraphiQL.Footer>
      <Remembered />
    </GraphiQL.Footer>
  </GraphiQL>,
);
