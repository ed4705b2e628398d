import { Braces, FileText, House, Languages, LayoutList, PenLine, Shield, SlidersHorizontal, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { Link, NavLink, useLocation } from "react-router";
import { useCurrent } from "../api/facts";
import { BoardTags } from "../boards/access";
import { type Board, BoardMark, useBoards } from "../boards/boards";
import { useDrafts } from "../drafts/useDraft";
import { setLanguage, useLanguage } from "../i18n";
import { useRights } from "../session/rights";
import { useSession } from "../session/session";
import { Pending } from "../ui/states";

/** Beside the page on a wide screen, and in a drawer on a narrow one. */
export function Sidebar({ onLeave }: { onLeave?: () => void }): ReactNode {
  const { t, language } = useLanguage();
  const { writer } = useSession();
  const { isAdmin, isStaff, mayWrite } = useRights();
  const boards = useBoards();
  const drafts = useDrafts().length;
  const isFront = ["/", "/latest", "/active"].includes(useLocation().pathname);
  const other = language === "ko" ? "en" : "ko";
  return (
    <nav className="side" aria-label={t.mainMenu} onClick={({ target }) => { if ((target as Element).closest("a")) onLeave?.(); }}>
      <Link to="/" aria-current={isFront ? "page" : undefined}><LayoutList />{t.allArticles}</Link>
      {writer && <NavLink to="/home"><House />{t.home}</NavLink>}
      {writer && <NavLink to="/drafts"><FileText />{t.drafts} {drafts > 0 && <span className="quantity">{drafts}</span>}</NavLink>}
      {mayWrite && <NavLink className="narrow-only" to="/new"><PenLine />{t.newArticle}</NavLink>}
      {isStaff && <NavLink to="/staff"><Shield />{t.moderation}</NavLink>}
      {isAdmin && <NavLink to="/admin/site"><SlidersHorizontal />{t.siteSettings}</NavLink>}
      <p className="side-heading">{t.boards}</p>
      {boards.data?.map((board) => <BoardLink key={board.id} board={board} />) ?? <Pending query={boards} />}
      {isAdmin && <NavLink to="/admin/boards"><Wrench />{t.manageBoards}</NavLink>}
      <hr />
      <button type="button" lang={other} onClick={() => { setLanguage(other); }}><Languages />{other === "ko" ? "한국어" : "English"}</button>
      <a href="/playground"><Braces />{t.apiPlayground}</a>
    </nav>
  );
}

function BoardLink({ board: given }: { board: Board }): ReactNode {
  const board = useCurrent(given);
  return <NavLink to={`/b/${board.slug}`}><BoardMark slug={board.slug} /><bdi>{board.name}</bdi><BoardTags board={board} iconsOnly /></NavLink>;
}
