package account_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/subgraphs/account"
	hashing "madang/subgraphs/account/password"
	"madang/subgraphs/internal/archivetest"
)

func TestAddressLanguageAndAPITokenSurviveImportAndExport(t *testing.T) {
	t.Parallel()
	ann := ids.FirstAt(time.Now().Add(-time.Hour))
	db := accountdb.Connect(archivetest.RoundTrip(t, archive.Database{Name: "account", Part: account.Archive, Schema: *accountdb.Definition}, ann+1,
		&account.UserRecord{ID: ann, Version: 1, Handle: "ann", PasswordHash: hashing.Decoy, Role: viewer.Member, Language: "ko"},
		&account.SessionRecord{
			ID: ann + 1, User: ann, TokenHash: strings.Repeat("a", 64), ExpiresAt: time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC),
			Name: "Backup", APIToken: true, ReadOnly: true,
		},
		&account.EmailRecord{User: ann, Address: annsAddress},
	))
	archivetest.AssertEveryColumnIsSet(t, db.Session.Query().AllX(t.Context()))
	assert.Equal(t, strings.ToLower(annsAddress), db.Email.GetX(t.Context(), ann).AddressKey)
}
