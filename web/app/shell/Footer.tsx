import type { ReactNode } from "react";
import { Link } from "react-router";
import { useText } from "../i18n";
import { useSession } from "../session/session";

export function Footer(): ReactNode {
  const t = useText();
  const { site } = useSession();
  return (
    <footer className="meta colophon">
      {/* React puts it in the head. */}
      {site.description && <meta name="description" content={site.description} />}
      <bdi>{site.name}</bdi>
      <Link to="/rules">{t.rules}</Link>
      <Link to="/privacy">{t.privacy}</Link>
    </footer>
  );
}
