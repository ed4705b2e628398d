import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { graphql } from "../api/graphql";
import { useAction } from "../api/query";
import { useLanguage, useText } from "../i18n";
import { useSession, useSignInPath } from "../session";
import { Problem } from "../ui/states";

const icons = {
  likes: "M12 20s-7.5-4.6-7.5-10.2A4.3 4.3 0 0 1 12 7.2a4.3 4.3 0 0 1 7.5 2.6C19.5 15.4 12 20 12 20z",
  comments: "M5 5h14a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-8l-4 4v-4H5a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1z",
  views: "M2.5 12S6 6 12 6s9.5 6 9.5 6-3.5 6-9.5 6-9.5-6-9.5-6zm9.5-2.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
};

/** A count, or a dash while its service is down. */
export function Count({ of, value }: { of: keyof typeof icons; value: number | null }): ReactNode {
  const { t, language } = useLanguage();
  return (
    <span className={`count ${of}`} title={t[of]}>
      <svg viewBox="0 0 24 24" aria-hidden><path d={icons[of]} /></svg>
      <span className="unseen">{t[of]} </span>
      {value?.toLocaleString(language, { notation: value < 10_000 ? "standard" : "compact" }) ?? "–"}
    </span>
  );
}

const Like = graphql(`
  mutation Like($id: ID!) { likeArticle(articleId: $id) { article { id likeCount viewerHasLiked } } }
`);
const Unlike = graphql(`
  mutation Unlike($id: ID!) { unlikeArticle(articleId: $id) { article { id likeCount viewerHasLiked } } }
`);

export function LikeButton({ article }: { article: { id: string; likeCount: number | null; viewerHasLiked: boolean | null } }): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const navigate = useNavigate();
  const signInPath = useSignInPath();
  const { run, error } = useAction();
  const { id, viewerHasLiked } = article;
  const toggle = (): void => {
    if (viewer) run((send) => (viewerHasLiked ? send(Unlike, { id }) : send(Like, { id })));
    else void navigate(signInPath);
  };
  return (
    <>
      <button type="button" className="like" title={t.like} aria-pressed={!!viewerHasLiked} onClick={toggle}>
        <Count of="likes" value={article.likeCount} />
      </button>
      <Problem error={error} />
    </>
  );
}
