// Package takeout writes what a member has put on the site as one zip file, in constant memory. It asks each
// owner as it goes, and so is no snapshot.
package takeout

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/graph"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// Member is whose data it is.
type Member struct {
	event.User
	Email *string
}

type writer struct {
	zip   *zip.Writer
	peers *rpc.Client
	user  ids.ID
	now   time.Time
}

// Write leaves the file without its directory if it fails, so that a part cannot pass for the whole.
func Write(ctx context.Context, to io.Writer, peers *rpc.Client, member Member, now time.Time) error {
	w := writer{zip: zip.NewWriter(to), peers: peers, user: member.ID, now: now}
	if err := w.writeProfile(member); err != nil {
		return err
	}
	for _, list := range []struct {
		name  string
		pages iter.Seq2[[]any, error]
	}{
		{"articles.json", w.posts(ctx, call.Articles)},
		{"comments.json", w.posts(ctx, call.Comments)},
		{"likes.json", w.likes(ctx)},
		{"following.json", w.following(ctx)},
		{"followers.json", w.followers(ctx)},
		{"blocks.json", w.blocks(ctx)},
	} {
		if err := w.writeList(list.name, list.pages); err != nil {
			return err
		}
	}
	if err := w.writeUploads(ctx); err != nil {
		return err
	}
	return w.zip.Close()
}

func (w writer) create(name string, method uint16) (io.Writer, error) {
	return w.zip.CreateHeader(&zip.FileHeader{Name: name, Method: method, Modified: w.now})
}

func encode(to io.Writer, value any) error {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (w writer) writeProfile(m Member) error {
	file, err := w.create("profile.json", zip.Deflate)
	if err != nil {
		return err
	}
	return encode(file, profile{
		ID: graph.UserID(m.ID), Handle: m.Handle, DisplayName: m.DisplayName, Bio: m.Bio, Email: m.Email, Avatar: string(m.Avatar),
		Role: string(m.Role), CreatedAt: m.ID.TimeOr(m.CreatedAt),
	})
}

// writeList writes a JSON array, with a line for each item.
func (w writer) writeList(name string, pages iter.Seq2[[]any, error]) error {
	file, err := w.create(name, zip.Deflate)
	if err != nil {
		return err
	}
	separator := " "
	fmt.Fprintln(file, "[") // The zip writer keeps an error, and gives it again.
	for page, err := range pages {
		for i := 0; i < len(page) && err == nil; i++ {
			fmt.Fprint(file, separator)
			separator, err = ",", encode(file, page[i])
		}
		if err != nil {
			return err
		}
	}
	_, err = fmt.Fprintln(file, "]")
	return err
}

func (w writer) writeUploads(ctx context.Context) error {
	for wanted := (call.AuthorRange{Author: w.user, Limit: pageSize}); ; {
		images, err := call.ListUploads.Do(ctx, w.peers, wanted)
		if len(images) == 0 || err != nil {
			return err
		}
		for _, image := range images {
			file, err := w.create("uploads/"+string(image.Name), zip.Store)
			if err == nil {
				err = call.CopyUpload(ctx, w.peers, file, image)
			}
			// One that nothing used may have been erased meanwhile.
			if err != nil && !fault.Is(err, fault.NotFound) {
				return err
			}
		}
		wanted.After = images[len(images)-1].ID
	}
}
