import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import { useText } from "../i18n";
import { useRights } from "../session/rights";
import { Markdown } from "../ui/Markdown";
import { Empty, Pending, useTitle } from "../ui/states";

const queries = {
  rules: graphql(`query Rules { site { html: rulesHtml } }`),
  privacy: graphql(`query Privacy { site { html: privacyPolicyHtml } }`),
};

export function PolicyPage({ policy }: { policy: keyof typeof queries }): ReactNode {
  const t = useText();
  const { isAdmin } = useRights();
  const query = useRead(queries[policy], {});
  const html = query.data?.site.html;
  useTitle(t[policy]);
  return (
    <>
      <header className="page-heading">
        <h1>{t[policy]}</h1>
        {isAdmin && <Link className="button" to="/admin/site">{t.edit}</Link>}
      </header>
      <div className="panel padded">{html ? <Markdown html={html} /> : query.data ? <Empty title={t.notPublished} /> : <Pending query={query} />}</div>
    </>
  );
}
