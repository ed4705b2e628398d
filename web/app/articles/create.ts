import { graphql } from "../api/graphql";
import type { Send } from "../api/query";
import { type Draft, parseImages } from "../editor/draft";
import { ArticleSummary } from "./ArticleList";

const CreateArticle = graphql(`
  mutation CreateArticle($input: CreateArticleInput!) { createArticle(input: $input) { article { ...ArticleSummary } } }
`, [ArticleSummary]);

/** Returns the article, unless it was posted but cannot be read just now. */
export async function createArticle(send: Send, boardId: string, { title, body, images, idempotencyKey }: Draft): Promise<ArticleSummary | null> {
  const data = await send(CreateArticle, { input: { boardId, title, body, attachments: parseImages(images), idempotencyKey } });
  return data.createArticle.article;
}
