import { Navigate, type RouteObject } from "react-router";
import { ArticlePage } from "./pages/ArticlePage";
import { BoardPage } from "./pages/BoardPage";
import { FrontPage } from "./pages/FrontPage";
import { HomePage } from "./pages/HomePage";
import { OldAddress } from "./pages/OldAddress";
import { Permalink } from "./pages/Permalink";
import { PolicyPage } from "./pages/PolicyPage";
import { ProfilePage } from "./pages/ProfilePage";
import { SignInPage } from "./pages/SignInPage";
import { Layout, MembersOnly } from "./shell/Layout";
import { Crashed, Loading } from "./ui/states";

// web.go lists each path too, to answer the rest with 404. What only some readers
// open is `lazy`, which keeps it out of the first page's scripts.
const pages: RouteObject[] = [
  { index: true, element: <FrontPage tab="hot" /> },
  { path: "latest", element: <FrontPage tab="latest" /> },
  { path: "active", element: <FrontPage tab="active" /> },
  { path: "b/:slug", element: <BoardPage /> },
  { path: "a/:id", element: <ArticlePage /> },
  { path: "c/:id", element: <Permalink /> },
  { path: "u/:handle", element: <ProfilePage tab="articles" /> },
  { path: "u/:handle/comments", element: <ProfilePage tab="comments" /> },
  { path: "u/:handle/followers", element: <ProfilePage tab="followers" /> },
  { path: "u/:handle/following", element: <ProfilePage tab="following" /> },
  { path: "search", lazy: { Component: async () => (await import("./search/SearchPage")).SearchPage } },
  { path: "rules", element: <PolicyPage policy="rules" /> },
  { path: "privacy", element: <PolicyPage policy="privacy" /> },
  { path: "sign-in", element: <SignInPage key="in" mode="signIn" /> },
  { path: "sign-up", element: <SignInPage key="up" mode="signUp" /> },
  { path: "reset", lazy: { Component: async () => (await import("./account/pages")).ResetPage } },
  { path: "confirm", lazy: { Component: async () => (await import("./account/pages")).ConfirmPage } },
  { path: "goodbye", lazy: { Component: async () => (await import("./account/pages")).GoodbyePage } },
  {
    element: <MembersOnly />,
    children: [
      { path: "home", element: <HomePage /> },
      { path: "new", lazy: { Component: async () => (await import("./pages/Compose")).ChooseBoard } },
      { path: "b/:slug/new", lazy: { Component: async () => (await import("./pages/Compose")).NewArticle } },
      { path: "a/:id/edit", lazy: { Component: async () => (await import("./pages/Compose")).EditArticle } },
      { path: "drafts", lazy: { Component: async () => (await import("./pages/DraftsPage")).DraftsPage } },
      { path: "notifications", lazy: { Component: async () => (await import("./notifications/NotificationsPage")).NotificationsPage } },
      {
        path: "settings",
        lazy: { Component: async () => (await import("./account/pages")).SettingsLayout },
        children: [
          { index: true, lazy: { Component: async () => (await import("./pages/SettingsPage")).SettingsPage } },
          { path: "email", lazy: { Component: async () => (await import("./account/pages")).EmailPage } },
          { path: "sessions", lazy: { Component: async () => (await import("./account/pages")).SessionsPage } },
          { path: "blocked", lazy: { Component: async () => (await import("./account/pages")).BlockedPage } },
          { path: "data", lazy: { Component: async () => (await import("./account/pages")).DataPage } },
        ],
      },
      { path: "admin/boards", lazy: { Component: async () => (await import("./pages/AdminBoards")).AdminBoards } },
      { path: "admin/site", lazy: { Component: async () => (await import("./pages/AdminSite")).AdminSite } },
      {
        path: "staff",
        lazy: { Component: async () => (await import("./staff/StaffLayout")).StaffLayout },
        children: [
          { index: true, element: <Navigate to="queue" replace /> },
          { path: "queue", lazy: { Component: async () => (await import("./staff/QueuePage")).QueuePage } },
          { path: "members", lazy: { Component: async () => (await import("./staff/MembersPage")).MembersPage } },
          { path: "log", lazy: { Component: async () => (await import("./staff/LogPage")).LogPage } },
          { path: "overview", lazy: { Component: async () => (await import("./staff/OverviewPage")).OverviewPage } },
          { path: "invites", lazy: { Component: async () => (await import("./staff/InvitesPage")).InvitesPage } },
        ],
      },
    ],
  },
  { path: "*", element: <OldAddress /> },
];

export const routes: RouteObject[] = [
  { element: <Layout />, errorElement: <Crashed />, hydrateFallbackElement: <Loading />, children: [{ errorElement: <Crashed />, children: pages }] },
];
