import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter } from "react-router";
import { RouterProvider } from "react-router/dom";
import { LanguageProvider } from "./i18n/LanguageProvider";
import { routes } from "./routes";
import { SessionProvider } from "./SessionProvider";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/content.css";

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <LanguageProvider>
        <SessionProvider>
          <RouterProvider router={createBrowserRouter(routes)} />
        </SessionProvider>
      </LanguageProvider>
    </StrictMode>,
  );
}
