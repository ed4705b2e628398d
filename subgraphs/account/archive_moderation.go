package account

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"madang/contract/event"
	"madang/contract/upload"
	"madang/ent/accountdb"
	"madang/ent/accountdb/ban"
	"madang/ent/accountdb/invite"
	"madang/ent/accountdb/site"
	"madang/ent/accountdb/stored"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/internal/text"
)

// BanRecord is a ban in an archive, whether or not it is still in force.
type BanRecord struct {
	ID           ids.ID     `json:"id"`
	User         ids.ID     `json:"user"`
	Action       ids.ID     `json:"action,omitempty"`
	Reason       string     `json:"reason,omitempty"`
	Until        *time.Time `json:"until,omitempty"`
	HidesProfile bool       `json:"hidesProfile,omitempty"`
	// StoppedAt is a time, because the ID that the row holds names no record, and may be above the archive's last.
	StoppedAt *time.Time `json:"stoppedAt,omitempty"`
	Undone    bool       `json:"undone,omitempty"`
}

// RecordType implements archive.Record.
func (*BanRecord) RecordType() string { return "ban" }

// RowID implements archive.Record.
func (r *BanRecord) RowID() ids.ID { return r.ID }

func exportBans(ctx context.Context, db *accountdb.Client, to *archive.Writer) error {
	return archive.Each(func(after *accountdb.Ban) ([]*accountdb.Ban, error) {
		return db.Ban.Query().Where(ban.IDGT(after.ID), ban.IDLTE(to.LastID), ban.UserIDLTE(to.LastID), ban.ActionIDLTE(to.LastID)).
			Order(ban.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *accountdb.Ban) error {
		record := &BanRecord{
			ID: row.ID, User: row.UserID, Action: row.ActionID, Reason: row.Reason, Until: archive.OptionalInstant(row.EndsAt),
			HidesProfile: row.HidesProfile, Undone: row.Undone,
		}
		if row.Stopped != 0 {
			record.StoppedAt = new(row.Stopped.Time())
		}
		return to.Write(record)
	})
}

func (r *BanRecord) addTo(bans *archive.Table) error {
	var stopped ids.ID
	if r.StoppedAt != nil {
		if stopped = ids.FirstAt(*r.StoppedAt); stopped <= 0 || r.StoppedAt.After(ids.Max.Time()) {
			return errors.New("stoppedAt must be a time that an ID can hold")
		}
	} else if r.Undone {
		return errors.New("a ban that is undone needs stoppedAt")
	}
	if err := text.Verbatim("reason", r.Reason, 0, event.MaxReason); err != nil {
		return err
	}
	bans.Add(archive.Row{
		ban.FieldID:           r.ID,
		ban.FieldUserID:       r.User,
		ban.FieldActionID:     r.Action,
		ban.FieldReason:       r.Reason,
		ban.FieldEndsAt:       archive.OptionalInstant(r.Until),
		ban.FieldHidesProfile: r.HidesProfile,
		ban.FieldStopped:      stopped,
		ban.FieldUndone:       r.Undone,
	})
	return nil
}

// InviteRecord is an invite in an archive.
type InviteRecord struct {
	ID        ids.ID    `json:"id"`
	Code      string    `json:"code"`
	Creator   ids.ID    `json:"creator"`
	UsesLeft  int       `json:"usesLeft"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// RecordType implements archive.Record.
func (*InviteRecord) RecordType() string { return "invite" }

// RowID implements archive.Record.
func (r *InviteRecord) RowID() ids.ID { return r.ID }

func exportInvites(ctx context.Context, db *accountdb.Client, to *archive.Writer) error {
	return archive.Each(func(after *accountdb.Invite) ([]*accountdb.Invite, error) {
		return db.Invite.Query().Where(invite.IDGT(after.ID), invite.IDLTE(to.LastID)).Order(invite.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *accountdb.Invite) error {
		return to.Write(&InviteRecord{ID: row.ID, Code: row.Code, Creator: row.CreatorID, UsesLeft: row.UsesLeft, ExpiresAt: archive.Instant(row.ExpiresAt)})
	})
}

func (r *InviteRecord) addTo(invites *archive.Table) error {
	switch {
	case !codePattern.MatchString(r.Code):
		return errors.New("code must be 16 to 64 capital letters or digits")
	case r.ExpiresAt.IsZero():
		return errors.New("expiresAt is missing")
	case r.UsesLeft < 0:
		return archive.AtLeast("usesLeft", r.UsesLeft, 0)
	}
	invites.Add(archive.Row{
		invite.FieldID:        r.ID,
		invite.FieldCode:      r.Code,
		invite.FieldCreatorID: r.Creator,
		invite.FieldUsesLeft:  r.UsesLeft,
		invite.FieldExpiresAt: archive.Instant(r.ExpiresAt),
	})
	return nil
}

// SiteRecord is the site's settings in an archive, which has one at most.
type SiteRecord stored.Choices

// RecordType implements archive.Record.
func (*SiteRecord) RecordType() string { return "site" }

// RowID implements archive.Record.
func (*SiteRecord) RowID() ids.ID { return siteID }

func exportSite(ctx context.Context, db *accountdb.Client, to *archive.Writer) error {
	row, err := db.Site.Get(ctx, siteID)
	if err != nil {
		return accountdb.MaskNotFound(err)
	}
	return to.Write((*SiteRecord)(&row.Choices))
}

// addTo puts the record through the checks of updateSite.
func (r *SiteRecord) addTo(sites *archive.Table) error {
	update := SiteUpdate{
		Name: graphql.OmittableOf(&r.Name), Description: graphql.OmittableOf(&r.Description), Language: graphql.OmittableOf(&r.Language),
		Rules: graphql.OmittableOf(&r.Rules), PrivacyPolicy: graphql.OmittableOf(&r.PrivacyPolicy),
		SignUpQuestion: graphql.OmittableOf(&r.SignUpQuestion), SignUpAnswers: graphql.OmittableOf(r.SignUpAnswers),
		ReviewNewMembers: graphql.OmittableOf(&r.ReviewNewMembers), ReviewWords: graphql.OmittableOf(r.ReviewWords),
	}
	if r.SignUp != "" {
		update.SignUp = graphql.OmittableOf(new(SignUpPolicy(r.SignUp)))
	}
	chosen := stored.Choices{Logo: r.Logo}
	badField := update.applyTo(&chosen)
	encoded, err := json.Marshal(chosen)
	if err := cmp.Or(badField, checkImageName("logo", upload.Name(r.Logo)), requireAnswer(chosen), err); err != nil {
		return err
	}
	sites.Add(archive.Row{
		site.FieldID:                siteID,
		site.FieldRevision:          ids.ID(1), // Zero is that of the defaults.
		site.FieldReviewsNewMembers: chosen.ReviewNewMembers,
		site.FieldReviewsWords:      len(chosen.ReviewWords) > 0,
		site.FieldChoices:           string(encoded),
	})
	return nil
}
