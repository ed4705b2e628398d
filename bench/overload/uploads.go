package overload

import (
	"context"
	"fmt"

	"madang/internal/imagetest"
)

// largePhotos uploads 16 photos of 48 megapixels at once. All must be taken.
func (t *trial) largePhotos(ctx context.Context) error {
	contentType, form := imagetest.Form(imagetest.Photo(8000, 6000))
	return atOnce(ctx, 16, func(ctx context.Context, client int) error {
		head := fmt.Appendf(nil, "POST /uploads HTTP/1.1\r\nHost: localhost\r\nContent-Type: %s\r\nContent-Length: %d\r\nAuthorization: Bearer %s\r\n\r\n",
			contentType, len(form), t.reader)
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
