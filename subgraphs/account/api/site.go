package api

import (
	"context"
	"slices"

	"madang/contract/upload"
	"madang/graph"
	"madang/internal/budget"
	"madang/subgraphs/account"
)

// Site is the schema's Site. Its long fields are methods, which pay for their copies in the response.
type Site struct {
	Name, TimeZone, Language    string
	Description, SignUpQuestion *string
	SignUp                      SignUpPolicy
	SignUpAnswers               []string
	SendsMail                   bool
	ReviewNewMembers            *bool

	whole *account.Site
}

func siteOf(s *account.Site) *Site {
	return &Site{
		Name: s.Name, TimeZone: s.TimeZone, Language: s.Language, Description: graph.Optional(s.Description), SignUp: s.SignUp,
		SignUpQuestion: graph.Optional(s.SignUpQuestion), SignUpAnswers: s.SignUpAnswers, ReviewNewMembers: s.ReviewNewMembers, whole: s,
		SendsMail: s.SendsMail,
	}
}

func sitePayload(s *account.Site) *SitePayload { return &SitePayload{Site: siteOf(s)} }

// IsEntity marks the type for federation.
func (*Site) IsEntity() {}

// ID resolves the field.
func (*Site) ID() string { return "site" }

func (r resolver) FindManySiteByIDs(ctx context.Context, keys []*SiteByIDsInput) ([]*Site, error) {
	site, err := r.Site(ctx)
	return slices.Repeat([]*Site{site}, len(keys)), err
}

// LogoURL resolves the field.
func (s *Site) LogoURL() *string { return graph.Optional(s.whole.Logo.URL(upload.Full)) }

// Rules resolves the field.
func (s *Site) Rules(ctx context.Context) (*string, error) {
	return document(ctx, s.whole.Rules, graph.LongText)
}

// RulesHTML resolves the field.
func (s *Site) RulesHTML(ctx context.Context) (*string, error) {
	return document(ctx, s.whole.Rules, graph.HTML)
}

// PrivacyPolicy resolves the field.
func (s *Site) PrivacyPolicy(ctx context.Context) (*string, error) {
	return document(ctx, s.whole.PrivacyPolicy, graph.LongText)
}

// PrivacyPolicyHTML resolves the field.
func (s *Site) PrivacyPolicyHTML(ctx context.Context) (*string, error) {
	return document(ctx, s.whole.PrivacyPolicy, graph.HTML)
}

// ReviewWords resolves the field.
func (s *Site) ReviewWords(ctx context.Context) ([]string, error) {
	size := 0
	for _, word := range s.whole.ReviewWords {
		size += len(word)
	}
	return s.whole.ReviewWords, budget.Spend(ctx, size)
}

func document(ctx context.Context, source string, show func(context.Context, string) (string, error)) (*string, error) {
	if source == "" {
		return nil, nil
	}
	shown, err := show(ctx, source)
	return &shown, err
}
