package account

import (
	"cmp"
	"context"
	"slices"

	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/site"
	"madang/ent/accountdb/stored"
	"madang/internal/ids"
)

const (
	// siteID is the key of the one row of settings.
	siteID          ids.ID = 1
	defaultLanguage        = "en"
)

// SignUpPolicy says who may sign up. Its text is stored.
type SignUpPolicy string

// The policies.
const (
	Open       SignUpPolicy = "OPEN"
	ByInvite   SignUpPolicy = "INVITE"
	SignUpsOff SignUpPolicy = "CLOSED"
)

// Site describes the site to one viewer. Its lists are shared, and must not be changed.
type Site struct {
	Name, TimeZone, Language          string
	Description, Rules, PrivacyPolicy string
	SignUp                            SignUpPolicy
	SignUpQuestion                    string
	Logo                              upload.Name
	SendsMail                         bool
	// The rest is nil except for staff.
	SignUpAnswers, ReviewWords []string
	ReviewNewMembers           *bool
}

// choices is one revision of what admins have chosen, ready for use.
type choices struct {
	stored.Choices
	revision ids.ID
	words    wordList
}

func choicesOf(row *accountdb.Site) *choices {
	return &choices{Choices: row.Choices, revision: row.Revision, words: newWordList(row.Choices.ReviewWords)}
}

func (c *choices) policy() SignUpPolicy { return cmp.Or(SignUpPolicy(c.SignUp), Open) }

// Site describes the site. While the database is down it gives what this process read last, since
// nearly every page asks, and a failure here would empty the whole response.
func (s *Service) Site(ctx context.Context, by viewer.Viewer) *Site {
	current, err := s.currentChoices(ctx)
	if err != nil {
		current = s.lastChoices.Load()
	}
	return s.describe(current, by)
}

func (s *Service) describe(c *choices, to viewer.Viewer) *Site {
	described := &Site{
		Name: cmp.Or(c.Name, s.defaultName), TimeZone: s.timeZone, Language: cmp.Or(c.Language, defaultLanguage),
		Description: c.Description, Rules: c.Rules, PrivacyPolicy: c.PrivacyPolicy, SignUp: c.policy(), SignUpQuestion: c.SignUpQuestion,
		Logo:      upload.Name(c.Logo),
		SendsMail: s.mail != nil,
	}
	if to.IsStaff() {
		described.SignUpAnswers, described.ReviewWords = orEmpty(c.SignUpAnswers), orEmpty(c.ReviewWords)
		described.ReviewNewMembers = new(c.ReviewNewMembers)
	}
	return described
}

func orEmpty(list []string) []string {
	if list == nil {
		return []string{}
	}
	return list
}

// currentChoices is exact in every process. It asks the database for the revision alone, and reads the
// rest only after a change.
func (s *Service) currentChoices(ctx context.Context) (*choices, error) {
	return s.choiceReads.Do(ctx, struct{}{})
}

func (s *Service) readChoices(ctx context.Context, callers []struct{}) ([]*choices, error) {
	current := s.lastChoices.Load()
	row, err := s.db.Read.Site.Query().Where(site.ID(siteID)).Select(site.FieldRevision).Only(ctx)
	if err == nil && row.Revision != current.revision {
		if row, err = s.db.Read.Site.Get(ctx, siteID); err == nil {
			current = choicesOf(row)
		}
	}
	if accountdb.IsNotFound(err) {
		current = &choices{}
	} else if err != nil {
		return nil, err
	}
	s.lastChoices.Store(current)
	return slices.Repeat([]*choices{current}, len(callers)), nil
}
