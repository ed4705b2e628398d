import { graphql, type ResultOf } from "../api/graphql";
import { type Answer, request } from "../api/request";
import { send } from "../api/write";
import { createOnce, type Saved } from "../drafts/sending";
import type { Draft, Fields } from "../drafts/store";
import { formatImages, parseImages } from "../editor/images";
import { expectArticle } from "../lists/expected";
import { Person } from "../people/person";
import { ImageFields } from "../ui/Images";

/** Nothing in a row depends on the viewer, which keeps lists cheap. */
export const ArticleRow = graphql(`
  fragment ArticleRow on Article {
    id title excerpt thumbnailUrl createdAt locked likeCount commentCount viewCount
    authorName author { ...Person }
    board { id slug name }
  }
`, [Person]);
export type ArticleRow = ResultOf<typeof ArticleRow>;

export const WholeArticle = graphql(`
  fragment WholeArticle on Article { ...ArticleRow bodyHtml version editedAt state pinned viewerHasLiked attachments { ...ImageFields } }
`, [ArticleRow, ImageFields]);
export type WholeArticle = ResultOf<typeof WholeArticle>;

const SourceQuery = graphql(`
  query SourceOfArticle($id: ID!) { article(id: $id) { id title body version attachments { ...ImageFields } author { id } } }
`, [ImageFields]);

const CreateArticle = graphql(`
  mutation CreateArticle($input: CreateArticleInput!) { createArticle(input: $input) { article { ...WholeArticle } } }
`, [WholeArticle]);
const UpdateArticle = graphql(`
  mutation UpdateArticle($input: UpdateArticleInput!) { updateArticle(input: $input) { article { ...WholeArticle } } }
`, [WholeArticle]);
const Like = graphql(`mutation Like($id: ID!) { change: likeArticle(articleId: $id) { article { id likeCount viewerHasLiked } } }`);
const Unlike = graphql(`mutation Unlike($id: ID!) { change: unlikeArticle(articleId: $id) { article { id likeCount viewerHasLiked } } }`);

/** An article as the editor holds it, with its author's ID. */
export async function readArticleSource(id: string): Promise<Answer<(Saved & { author?: string }) | null>> {
  const answer = await request(SourceQuery, { id });
  if (!answer.data.article) return { ...answer, data: null };
  const { title, body, attachments, version, author } = answer.data.article;
  return { ...answer, data: { fields: { title: title ?? "", body, images: formatImages(attachments) }, version, author: author?.id } };
}

/** Returns the article, unless it was posted but cannot be read just now. */
export async function postArticle(draft: Draft, values: Fields, boardId: string): Promise<WholeArticle | null> {
  const article = await createOnce(draft, { ...values, boardId }, {
    deletedReason: "NO_ARTICLE",
    create: async ({ title, body = "", images }, idempotencyKey) =>
      (await send(CreateArticle, { input: { boardId, title, body, attachments: parseImages(images), idempotencyKey } })).createArticle.article,
    read: readArticleSource,
    amend: updateArticle,
  });
  if (article?.state === "LIVE") expectArticle(article.id, ["latest", "active", "home", `board ${article.board?.slug ?? ""}`, `articles ${article.author?.handle ?? ""}`]);
  return article;
}

export async function updateArticle(id: string, { title, body, images }: Partial<Fields>, expectedVersion: number): Promise<WholeArticle | null> {
  const attachments = images === undefined ? undefined : parseImages(images);
  return (await send(UpdateArticle, { input: { id, expectedVersion, title, body, attachments } })).updateArticle.article;
}

export function setArticleLiked(id: string, liked: boolean): Promise<unknown> {
  return send(liked ? Like : Unlike, { id });
}
