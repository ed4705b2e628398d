import type { ReactNode } from "react";
import { Link, Navigate } from "react-router";
import { useText } from "../i18n";
import { useSession } from "../session/session";
import { useTitle } from "../ui/states";
import { useAccountText } from "./text";

export function GoodbyePage(): ReactNode {
  const t = useText();
  const a = useAccountText();
  const { viewer } = useSession();
  useTitle(a.deletedTitle);
  if (viewer) return <Navigate to="/" replace />;
  return (
    <div className="state">
      <h1>{a.deletedTitle}</h1>
      <p>{a.deletedText}</p>
      <Link className="button" to="/">{t.toFrontPage}</Link>
    </div>
  );
}
