package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/internal/imagetest"
)

// photoUpload times the slowest kind of 12-megapixel photo: one that has to be turned, and so is scaled least, and
// whose colours have to be converted.
func (b *bench) photoUpload(ctx context.Context) ([]reading, error) {
	s := b.embeddedSite("photo")
	if _, err := b.history(ctx, s, 1); err != nil {
		return nil, err
	}
	s.variables = append(s.variables, "GOMAXPROCS=1")
	started, err := b.serve(ctx, s)
	if err != nil {
		return nil, err
	}
	defer started.stop()
	photo := imagetest.Photo(4000, 3000)
	contentType, form := imagetest.Form(photo)
	seconds := make([]float64, b.size.slowSamples)
	for i := range seconds {
		began := time.Now()
		if err := sendPhoto(ctx, started.Address, contentType, form); err != nil {
			return nil, err
		}
		seconds[i] = time.Since(began).Seconds()
	}
	return []reading{{load.Median(seconds), fmt.Sprintf("uploads of %.1f MB in %.2f s", float64(len(photo))/megabyte, seconds)}}, nil
}

func sendPhoto(ctx context.Context, address, contentType string, form []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+address+"/uploads", bytes.NewReader(form))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("Authorization", "Bearer "+dataset.Token(0))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	return holds(`"height":3413`, 1)(answer)
}
