package demo

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/png"
	"mime/multipart"
	"regexp"

	"madang/cmd/madang/demo/drawing"
	"madang/contract/viewer"
	"madang/internal/rpc/forwarded"
)

// scenes has the pictures that a body can show, as in ![A loaf](loaf).
var scenes = map[string]func() image.Image{
	"persimmons": drawing.Persimmons, "kingfisher": drawing.Kingfisher, "stones": drawing.SteppingStones,
	"loaf": drawing.Loaf, "bicycle": drawing.Bicycle, "buns": drawing.Buns,
}

var sceneInBody = regexp.MustCompile(`\n\n!\[(.*)]\((\w+)\)`)

func (w *writer) askAboutUploads(ctx context.Context) {
	var data struct{ Sites []struct{ TakesUploads bool } }
	if w.err == nil {
		w.err = w.site.Ask(ctx, "media", viewer.Viewer{},
			`{ sites: _entities(representations: [{__typename: "Site", id: "site"}]) { ... on Site { takesUploads } } }`, nil, &data)
	}
	w.takesUploads = len(data.Sites) == 1 && data.Sites[0].TakesUploads
}

// illustrate uploads the scenes that a body names, or leaves them out on a site that takes no uploads.
func (w *writer) illustrate(ctx context.Context, by viewer.Viewer, body string) string {
	return sceneInBody.ReplaceAllStringFunc(body, func(markup string) string {
		parts := sceneInBody.FindStringSubmatch(markup)
		if address := w.upload(ctx, by, scenes[parts[2]]()); address != "" {
			return "\n\n![" + parts[1] + "](" + address + ")"
		}
		return ""
	})
}

// upload gives the image's address, which is empty on a site that takes no uploads.
func (w *writer) upload(ctx context.Context, by viewer.Viewer, img image.Image) string {
	if w.err != nil || !w.takesUploads {
		return ""
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", "drawing.png") // A buffer takes every write.
	var uploaded struct{ URL string }
	if w.err = cmp.Or(png.Encode(file, img), form.Close()); w.err == nil {
		w.err = w.site.Post(ctx, "media", forwarded.Prefix+"/uploads", by, form.FormDataContentType(), body.Bytes(), &uploaded)
	}
	return uploaded.URL
}
