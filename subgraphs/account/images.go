package account

import (
	"context"
	"fmt"

	"github.com/99designs/gqlgen/graphql"

	"madang/contract/event"
	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/graph"
)

const maxImageURL = 2000

// patchImage gives the name of the upload that a field is set to: nil if it is omitted, and empty to clear it.
// It takes the address of any of the upload's files, since a form sends back the one that it was shown.
func patchImage(field string, given graphql.Omittable[*string]) (*string, error) {
	address, err := graph.PatchText(field, given, maxImageURL)
	if err != nil || address == nil || *address == "" {
		return address, err
	}
	name, _, ok := upload.Parse(*address)
	if !ok {
		return nil, upload.NotYours(field)
	}
	return new(string(name)), nil
}

func patchAvatar(by viewer.Viewer, given graphql.Omittable[*string]) (*string, error) {
	name, err := patchImage("avatarUrl", given)
	if name != nil && *name != "" && !upload.Name(*name).IsBy(by.User) {
		return nil, upload.NotYours("avatarUrl")
	}
	return name, err
}

// announceLogo refuses a new logo that is not the admin's own. The present one may be anyone's, so that
// one admin can save a form that holds another's.
func announceLogo(tx *transaction, by viewer.Viewer, before, after string) error {
	if after == before {
		return nil
	}
	logo := upload.Name(after)
	if logo != "" && !logo.IsBy(by.User) {
		return upload.NotYours("logoUrl")
	}
	tx.Emit(event.LogoChanged.Event(0, event.LogoChange{Logo: logo}))
	return nil
}

func (s *Service) currentLogo(ctx context.Context, _ struct{}) (upload.Name, error) {
	current, err := s.currentChoices(ctx)
	if err != nil {
		return "", err
	}
	return upload.Name(current.Logo), nil
}

// checkImageName is for a field of an archive's record, which may be empty.
func checkImageName(field string, name upload.Name) error {
	if upload.At(name.URL(upload.Full)) != name {
		return fmt.Errorf("%s must be the name of an upload", field)
	}
	return nil
}
