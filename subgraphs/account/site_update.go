package account

import (
	"cmp"
	"context"

	"github.com/99designs/gqlgen/graphql"
	"golang.org/x/text/language"

	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/site"
	"madang/ent/accountdb/stored"
	"madang/graph"
	"madang/internal/fault"
	"madang/internal/store"
	"madang/internal/store/sqldb"
	"madang/internal/text"
	"madang/internal/text/markdown"
)

// MaxSiteName bounds the name, whether a flag or an admin gives it.
const MaxSiteName = 100

const (
	maxDescription = 500
	maxLanguage    = 35
	maxQuestion    = 500
	maxAnswers     = 20
	maxReviewWords = 1000
	// maxPhrase bounds an answer, and a review word.
	maxPhrase = 100
)

// SiteUpdate holds the settings to change.
type SiteUpdate struct {
	Name, Description, Language graphql.Omittable[*string]
	Rules, PrivacyPolicy        graphql.Omittable[*string]
	SignUp                      graphql.Omittable[*SignUpPolicy]
	SignUpQuestion              graphql.Omittable[*string]
	SignUpAnswers, ReviewWords  graphql.Omittable[[]string]
	ReviewNewMembers            graphql.Omittable[*bool]
	LogoURL                     graphql.Omittable[*string]
}

// UpdateSite changes the site's settings.
func (s *Service) UpdateSite(ctx context.Context, by viewer.Viewer, update SiteUpdate) (*Site, error) {
	badInput := update.applyTo(new(stored.Choices))
	if err := cmp.Or(by.MustSignIn(), badInput, by.MayAdminister()); err != nil {
		return nil, err
	}
	if err := s.createSiteRow(ctx); err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*Site, error) {
		row, err := tx.DB.Site.Query().Where(site.ID(siteID), sqldb.ForUpdate).Only(ctx)
		if err != nil {
			return nil, err
		}
		chosen := row.Choices
		if err := update.applyTo(&chosen); err != nil {
			return nil, err
		}
		if err := requireAnswer(chosen); err != nil {
			return nil, err
		}
		if err := announceLogo(tx, by, row.Choices.Logo, chosen.Logo); err != nil {
			return nil, err
		}
		err = tx.DB.Site.Update().Where(site.ID(siteID)).SetRevision(tx.NewID()).SetChoices(chosen).
			SetReviewsNewMembers(chosen.ReviewNewMembers).SetReviewsWords(len(chosen.ReviewWords) > 0).Exec(ctx)
		return s.describe(&choices{Choices: chosen}, by), err
	})
}

// createSiteRow gives the first change a row to lock.
func (s *Service) createSiteRow(ctx context.Context) error {
	if exists, err := s.db.Read.Site.Query().Exist(ctx); exists || err != nil {
		return err
	}
	err := store.Exec(ctx, s.db, func(tx *transaction) error {
		return tx.DB.Site.Create().SetID(siteID).SetChoices(stored.Choices{}).Exec(ctx)
	})
	if accountdb.IsConstraintError(err) { // Another admin was first.
		return nil
	}
	return err
}

// applyTo checks each field that is given, and stores it.
func (u SiteUpdate) applyTo(c *stored.Choices) error {
	tag, badTag := graph.PatchText("language", u.Language, maxLanguage)
	if tag != nil && badTag == nil {
		c.Language, badTag = canonicalLanguage(*tag)
	}
	policy, badPolicy := graph.PatchRequired("signUp", u.SignUp, checkPolicy)
	if policy != nil {
		c.SignUp = string(*policy)
	}
	review, badReview := graph.PatchRequired("reviewNewMembers", u.ReviewNewMembers, func(on bool) (bool, error) { return on, nil })
	if review != nil {
		c.ReviewNewMembers = *review
	}
	logo, badLogo := patchImage("logoUrl", u.LogoURL)
	if logo != nil {
		c.Logo = *logo
	}
	return cmp.Or(
		patchText(&c.Name, "name", u.Name, MaxSiteName),
		patchText(&c.Description, "description", u.Description, maxDescription),
		badTag,
		patchMarkdown(&c.Rules, "rules", u.Rules),
		patchMarkdown(&c.PrivacyPolicy, "privacyPolicy", u.PrivacyPolicy),
		badPolicy,
		patchText(&c.SignUpQuestion, "signUpQuestion", u.SignUpQuestion, maxQuestion),
		patchPhrases(&c.SignUpAnswers, "signUpAnswers", u.SignUpAnswers, maxAnswers),
		badReview,
		patchPhrases(&c.ReviewWords, "reviewWords", u.ReviewWords, maxReviewWords),
		badLogo,
	)
}

func patchText(into *string, field string, given graphql.Omittable[*string], limit int) error {
	value, err := graph.PatchText(field, given, limit)
	if value != nil {
		*into = *value
	}
	return err
}

// patchMarkdown does not trim, since an indent has a meaning.
func patchMarkdown(into *string, field string, given graphql.Omittable[*string]) error {
	switch source := given.Value(); {
	case !given.IsSet():
	case source == nil || text.IsBlank(*source):
		*into = ""
	default:
		*into = *source
		return text.Body(field, *source, markdown.MaxLength)
	}
	return nil
}

func patchPhrases(into *[]string, field string, given graphql.Omittable[[]string], most int) (err error) {
	phrases, isSet := given.ValueOK()
	if !isSet {
		return nil
	}
	if len(phrases) > most {
		return fault.BeyondLimit(fault.TooMany, field, most, "must be at most %d, but are %d", len(phrases))
	}
	*into = make([]string, len(phrases))
	for i, phrase := range phrases {
		if (*into)[i], err = text.Required(field, phrase, maxPhrase); err != nil {
			return err
		}
	}
	return nil
}

func canonicalLanguage(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	tag, err := language.Parse(typed)
	if err != nil || tag.IsRoot() {
		return "", fault.BadInput(fault.BadLanguage, "language", "must be a BCP 47 tag, such as ko or pt-BR")
	}
	return tag.String(), nil
}

func checkPolicy(policy SignUpPolicy) (SignUpPolicy, error) {
	if policy != Open && policy != ByInvite && policy != SignUpsOff {
		return "", fault.Malformed("signUp", "signUp must be OPEN, INVITE or CLOSED")
	}
	return policy, nil
}

// requireAnswer refuses a question that nobody could answer.
func requireAnswer(c stored.Choices) error {
	if c.SignUpQuestion != "" && len(c.SignUpAnswers) == 0 {
		return fault.BeyondLimit(fault.TooSmall, "signUpAnswers", 1, "must be at least %d while there is a question")
	}
	return nil
}
