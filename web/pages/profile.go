package pages

import (
	"cmp"
	"path"
	"strings"
)

// profileLists is what each tab of a profile asks for.
var profileLists = map[string]string{
	"articles":  `articles { nodes {` + wholeFields + `} }`,
	"comments":  `comments { nodes { id bodyHtml createdAt likeCount article { title excerpt } } }`,
	"followers": `people: followers { nodes { handle displayName role avatarUrl bio } }`,
	"following": `people: following { nodes { handle displayName role avatarUrl bio } }`,
}

func profilePage(v *visit) (*page, error) {
	var data struct {
		frame
		User *user
		Tab  string `json:"-"`
	}
	data.Tab = "articles"
	if !strings.HasSuffix(v.request.Pattern, "{handle}") {
		data.Tab = path.Base(v.request.Pattern)
	}
	err := v.ask(`query ProfilePage($handle: String!) {`+frameFields+` user(handle: $handle) {
		handle displayName role avatarUrl bio banned createdAt followerCount followingCount `+profileLists[data.Tab]+` } }`,
		variables{"handle": v.request.PathValue("handle")}, &data)
	u := data.User
	if err != nil || u == nil {
		return nil, err
	}
	p := &page{
		frame: data.frame, Template: "profile", Data: data,
		Title: u.DisplayName, Description: cmp.Or(opening(u.Bio), "@"+u.Handle), Path: u.Path(), Feed: u.Path() + "/feed.xml", Image: u.AvatarURL,
	}
	if data.Tab != "articles" {
		p.Title, p.Path = p.Title+" · "+wordsOf(data.Site.Language).texts[data.Tab], p.Path+"/"+data.Tab
	}
	return p, nil
}
