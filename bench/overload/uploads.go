package overload

import (
	"context"
	"fmt"
	"sync"

	"madang/internal/imagetest"
)

var largePhoto = sync.OnceValues(func() (contentType string, form []byte) { return imagetest.Form(imagetest.Photo(8000, 6000)) })

// largePhotos has 16 members each upload 48 megapixels. All must be taken.
func (t *trial) largePhotos(ctx context.Context) error {
	contentType, form := largePhoto()
	return atOnce(ctx, 16, func(ctx context.Context, client int) error {
		head := fmt.Appendf(nil, "POST /uploads HTTP/1.1\r\nHost: localhost\r\nContent-Type: %s\r\nContent-Length: %d\r\nAuthorization: Bearer %s\r\n\r\n",
			contentType, len(form), t.members[client])
		got, err := t.exchange(ctx, client, wire{head, form})
		if err != nil {
			return err
		}
		if got.Get("width").Int() != 2560 || got.Get("height").Int() != 3413 {
			return fmt.Errorf("not an upright, scaled image: %.300s", got.Raw)
		}
		t.count(served)
		return nil
	})
}
