import type { RouteObject } from "react-router";
import { Layout, MembersOnly } from "./Layout";
import { AdminBoards } from "./pages/AdminBoards";
import { ArticlePage } from "./pages/ArticlePage";
import { BoardPage } from "./pages/BoardPage";
import { EditArticle, NewArticle } from "./pages/Compose";
import { FrontPage } from "./pages/FrontPage";
import { HomePage } from "./pages/HomePage";
import { Permalink } from "./pages/Permalink";
import { ProfilePage } from "./pages/ProfilePage";
import { SettingsPage } from "./pages/SettingsPage";
import { SignInPage } from "./pages/SignInPage";
import { Crashed, NotFound } from "./ui/states";

// web.go lists the first part of each path too, to answer the rest with 404.
export const routes: RouteObject[] = [
  {
    element: <Layout />,
    errorElement: <Crashed />,
    children: [
      { index: true, element: <FrontPage /> },
      { path: "b/:slug", element: <BoardPage /> },
      { path: "a/:id", element: <ArticlePage /> },
      { path: "c/:id", element: <Permalink /> },
      { path: "u/:handle", element: <ProfilePage tab="articles" /> },
      { path: "u/:handle/followers", element: <ProfilePage tab="followers" /> },
      { path: "u/:handle/following", element: <ProfilePage tab="following" /> },
      { path: "sign-in", element: <SignInPage key="in" mode="signIn" /> },
      { path: "sign-up", element: <SignInPage key="up" mode="signUp" /> },
      {
        element: <MembersOnly />,
        children: [
          { path: "home", element: <HomePage /> },
          { path: "b/:slug/new", element: <NewArticle /> },
          { path: "a/:id/edit", element: <EditArticle /> },
          { path: "settings", element: <SettingsPage /> },
          { path: "admin/boards", element: <AdminBoards /> },
        ],
      },
      { path: "*", element: <NotFound /> },
    ],
  },
];
