package pages

import (
	"cmp"
	"fmt"
	"html/template"
	"strings"
	"time"
)

// words is the app's texts in one language, as far as pages have them. They must stay as in app/i18n.
type words struct {
	texts      map[string]string
	dateLayout string
}

var (
	english = &words{dateLayout: "Jan 2, 2006", texts: map[string]string{
		"allArticles": "All articles", "boards": "Boards", "signIn": "Sign in", "signUp": "Sign up", "rules": "Rules", "privacy": "Privacy policy",
		"hot": "Hot", "latest": "Latest", "active": "Active", "seeLatest": "See the latest articles",
		"nothingHot": "Nothing is hot just now, so here is the latest.", "noArticles": "Nothing has been posted yet.", "noComments": "No comments yet.",
		"comments": "Comments", "likes": "Likes", "views": "Views", "pinned": "Pinned", "locked": "Locked", "archived": "Archived",
		"untitled": "A short post", "edited": "edited", "previous": "Previous", "next": "Next", "deletedComment": "This comment was deleted.",
		"deletedAccount": "Deleted account", "signInToComment": "Sign in to comment", "articles": "Articles", "followers": "Followers",
		"following": "Following", "follow": "Follow", "notPublished": "This site has not published this yet.", "banned": "Banned",
		"replyTo": "Reply to", "write": "Write", "staffPostHere": "Only staff post here", "MODERATOR": "Moderator", "ADMIN": "Admin",
		"joined": "Joined %s",
	}}
	korean = &words{dateLayout: "2006. 1. 2.", texts: map[string]string{
		"allArticles": "전체 글", "boards": "게시판", "signIn": "로그인", "signUp": "회원가입", "rules": "이용 규칙", "privacy": "개인정보 처리방침",
		"hot": "인기", "latest": "최신", "active": "최근 댓글", "seeLatest": "최신 글 보기",
		"nothingHot": "지금은 인기 글이 없어 최신 글을 보여 드립니다.", "noArticles": "아직 글이 없습니다.", "noComments": "아직 댓글이 없습니다.",
		"comments": "댓글", "likes": "좋아요", "views": "조회", "pinned": "고정", "locked": "잠김", "archived": "보관됨",
		"untitled": "짧은 글", "edited": "수정됨", "previous": "이전", "next": "다음", "deletedComment": "삭제된 댓글입니다.",
		"deletedAccount": "탈퇴한 회원", "signInToComment": "로그인하고 댓글 달기", "articles": "글", "followers": "팔로워",
		"following": "팔로잉", "follow": "팔로우", "notPublished": "아직 등록된 내용이 없습니다.", "banned": "정지됨",
		"replyTo": "답글 대상:", "write": "글쓰기", "staffPostHere": "운영진만 글쓰기", "MODERATOR": "운영자", "ADMIN": "관리자",
		"joined": "%s 가입",
	}}
	templates = map[*words]*template.Template{english: english.parse(), korean: korean.parse()}
)

func wordsOf(language string) *words {
	if base, _, _ := strings.Cut(language, "-"); base == "ko" {
		return korean
	}
	return english
}

func (w *words) text(name string) (string, error) {
	if text, ok := w.texts[name]; ok {
		return text, nil
	}
	return "", fmt.Errorf("there is no text %q", name)
}

// nameOf is what a tab or a feed calls an article.
func (w *words) nameOf(a *article) string { return cmp.Or(a.Name(), w.texts["untitled"]) }

func (w *words) parse() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"t":      w.text,
		"nameOf": w.nameOf,
		// A date is UTC's, until the app shows the reader's own.
		"date": func(t time.Time) string { return t.UTC().Format(w.dateLayout) },
		"iso":  func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
		"hue":  hueOf,
		"pair": func(first, second any) []any { return []any{first, second} },
	}).ParseFS(templateFiles, "templates/*.html"))
}

// hueOf is that of app/ui/hue.ts.
func hueOf(name string) int {
	hue := 7
	for _, letter := range name {
		hue = (hue*31 + int(letter)) % 360
	}
	return hue
}
