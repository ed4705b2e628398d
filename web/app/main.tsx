import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter } from "react-router";
import { RouterProvider } from "react-router/dom";
import { queries } from "./api/read";
import { loadDrafts } from "./drafts/store";
import { nameFirstVisit } from "./place/visit";
import { routes } from "./routes";
import { watchSession } from "./session/session";
import { dropServedHead, takeOver } from "./shell/served";
import "./styles/index.css";
import { watchTheme } from "./ui/theme";

watchTheme();
nameFirstVisit();
loadDrafts();
watchSession();
// A page that the browser kept whole, for Back from another site, has missed all that happened meanwhile.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) void queries.invalidateQueries();
});

const router = createBrowserRouter(routes);
const firstAddress = location.pathname + location.search;
router.subscribe(({ location: { pathname, search } }) => {
  if (pathname + search !== firstAddress) dropServedHead();
});

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queries}>
        <RouterProvider router={router} />
      </QueryClientProvider>
    </StrictMode>,
  );
  takeOver(root);
}
