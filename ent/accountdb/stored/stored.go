// Package stored has the types that the account database keeps as JSON.
package stored

// Choices is the settings that admins have chosen. The zero value of each is its default.
type Choices struct {
	Name             string   `json:"name,omitempty"`
	Description      string   `json:"description,omitempty"`
	Language         string   `json:"language,omitempty"`
	Rules            string   `json:"rules,omitempty"`
	PrivacyPolicy    string   `json:"privacyPolicy,omitempty"`
	SignUp           string   `json:"signUp,omitempty"`
	SignUpQuestion   string   `json:"signUpQuestion,omitempty"`
	SignUpAnswers    []string `json:"signUpAnswers,omitempty"`
	ReviewNewMembers bool     `json:"reviewNewMembers,omitempty"`
	ReviewWords      []string `json:"reviewWords,omitempty"`
	// Logo is the name of an upload.
	Logo string `json:"logo,omitempty"`
}
