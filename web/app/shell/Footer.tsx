import type { ReactNode } from "react";
import { Link } from "react-router";
import { useText } from "../i18n";
import { useSession } from "../session/session";

export function Footer(): ReactNode {
  const t = useText();
  const { site } = useSession();
  return (
    <footer className="meta colophon">
      <bdi>{site.name}</bdi>
      <Link to="/rules">{t.rules}</Link>
      <Link to="/privacy">{t.privacy}</Link>
    </footer>
  );
}
