// GraphiQL is held at version 4: later ones bring the Monaco editor and its workers, megabytes more.
import { GraphiQL } from "graphiql";
import "graphiql/style.css";
import { createRoot } from "react-dom/client";
import { fetcher } from "./fetcher";
import { Remembered } from "./Remembered";
import "./style.css";

// Vite lists the files in order of name, which is an order that they can be run in.
const examples = import.meta.glob<string>("./examples/*.graphql", { query: "?raw", import: "default", eager: true });
const tabs = Object.values(examples).map((query) => ({ query }));

const root = document.getElementById("root");
if (!root) throw new Error("the page has no #root");

createRoot(root).render(
  <GraphiQL fetcher={fetcher} defaultTabs={tabs}>
    <GraphiQL.Logo>Madang</GraphiQL.Logo>
    <GraphiQL.Footer>
      <Remembered />
    </GraphiQL.Footer>
  </GraphiQL>,
);
